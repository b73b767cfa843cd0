"""Sayso's benchmarks. docs/figures.md and docs/speed.md have the method and the current figures."""

import os

# Set before any dependency is imported: the benchmarks make no connection.
os.environ.update(
    AGENT_FRAMEWORK_USER_AGENT_DISABLED="true",
    ENABLE_INSTRUMENTATION="false",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HUB_OFFLINE="1",
    LANGSMITH_TRACING="false",
    OTEL_SDK_DISABLED="true",
)
