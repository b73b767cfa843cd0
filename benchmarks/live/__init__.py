"""AgentDojo with a model in the loop, with and without Sayso."""
