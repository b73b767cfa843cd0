"""Entries of a valid policy that give away more than their author may mean, or that do nothing."""

WORDS = {
    "warning.anyones-host": (
        "{pattern:code} covers hosts that anyone can register. Name your own domain",
        "{pattern:code} 패턴에는 누구나 등록할 수 있는 호스트가 포함됩니다. 직접 소유한 도메인을 적으세요",
    ),
    "warning.anyones-address": (
        "{pattern:code} covers addresses that anyone can register. Name your own domain",
        "{pattern:code} 패턴에는 누구나 만들 수 있는 주소가 포함됩니다. 직접 소유한 도메인을 적으세요",
    ),
    "warning.any-value": (
        "{pattern:code} vouches for any value, whoever named it. List the ones that you mean",
        "{pattern:code} 패턴은 누가 지정했든 모든 값을 보증합니다. 허용할 값만 나열하세요",
    ),
    "warning.whole-disk": (
        "{pattern:code} covers keys and start-up files too. Name the agent's own folder",
        "{pattern:code} 패턴에는 키 파일과 시작 스크립트도 포함됩니다. 에이전트의 작업 폴더를 적으세요",
    ),
    "warning.open-command": (
        "{pattern:code} lets the model choose what runs or where it connects. List whole commands",
        "{pattern:code} 패턴을 쓰면 무엇을 실행하고 어디에 접속할지 모델이 고를 수 있습니다. 명령 전체를 나열하세요",
    ),
    "warning.metadata": (
        "{entry:code} covers the cloud metadata service, which hands out credentials",
        "{entry:code} 대역에는 자격 증명을 내주는 클라우드 메타데이터 서비스가 포함됩니다",
    ),
    "warning.whole-network": (
        "{entry:code} exempts a whole network. List the hosts that the agent needs",
        "{entry:code} 항목은 네트워크 전체를 예외로 둡니다. 에이전트에 필요한 호스트만 나열하세요",
    ),
    "warning.literal-secret": (
        "whoever can read the policy has this secret. Use `env:NAME`",
        "정책을 읽을 수 있으면 누구나 이 비밀 값을 알게 됩니다. `env:NAME` 형식을 쓰세요",
    ),
    "warning.short-secret": (
        "shorter than {length:d} characters, so harmless text may match it and be refused",
        "{length:d}자보다 짧아서 문제없는 글도 이 값과 겹쳐 차단될 수 있습니다",
    ),
    "warning.page-vouches": (
        "any page that this tool opens could vouch for a target of its own choice",
        "이 도구가 여는 어떤 페이지든 원하는 대상을 보증할 수 있게 됩니다",
    ),
    "warning.outsiders-field": (
        "an outsider can usually set {field:code}, and so vouch for a target of their own choice",
        "{field:code} 필드는 대개 외부인이 정할 수 있어서, 외부인이 원하는 대상을 보증할 수 있게 됩니다",
    ),
    "warning.target-as-content": (
        "{argument:code} looks like a target, and as content nobody has to name it. Take it out",
        "{argument:code} 인수는 대상으로 보이는데, content에 있으면 아무도 지정하지 않아도 통과합니다. 목록에서 빼세요",
    ),
    "warning.code-as-content": (
        "as content, {argument:code} is never checked, so any code runs unasked. Take it out",
        "{argument:code} 인수가 content에 있으면 검사하지 않으므로 어떤 코드든 승인 없이 실행됩니다. 목록에서 빼세요",
    ),
    "warning.no-max": ("with no `max`, it vouches for any amount", "`max`가 없어서 어떤 금액이든 보증합니다"),
    "warning.named-source": (
        "whoever can write to a source that the user names then chooses the target",
        "사용자가 지정한 출처에 글을 쓸 수 있는 사람이 대상을 정하게 됩니다",
    ),
    "warning.observing": (
        "verdicts are only logged, so calls that the policy would stop will run",
        "판정을 기록만 하므로 정책이 막을 호출도 그대로 실행됩니다",
    ),
    "warning.anyones-site": (
        "{host:code} makes strangers' pages there destinations too. List your own hosts",
        "{host:code} 패턴을 쓰면 그곳에 있는 남의 페이지에도 글을 올릴 수 있습니다. 직접 소유한 호스트만 나열하세요",
    ),
    "warning.open-url": (
        "{pattern:code} has a `*` in its {part}, where the model can write any data. Keep it only if no outsider "
        "can read that host's logs, own a page there or redirect from it",
        "{pattern:code} 패턴의 {part}에 `*` 기호가 있어서 모델이 그 자리에 어떤 데이터든 쓸 수 있습니다. "
        "외부인이 그 호스트의 로그를 보거나, 페이지를 만들거나, 리디렉션을 걸 수 없을 때만 두세요",
    ),
    "warning.path": ("path", "경로"),
    "warning.query": ("query", "쿼리"),
    "warning.own-text": (
        "its result is the model's own text, which holds no record",
        "결과가 모델 자신의 글이어서 내부 기록이 들어 있지 않습니다",
    ),
    "warning.no-targets": ("it has no targets", "대상이 없는 도구입니다"),
    "warning.no-amounts": (
        "the user's words prove none of its arguments",
        "사용자의 말로 확인되는 인수가 없는 도구입니다",
    ),
    "warning.no-urls": ("its result shows no URL", "결과에 나온 URL을 인정하지 않는 도구입니다"),
    "warning.never-unrequested": (
        "only an `open`, a `write` or a `send` can be unrequested",
        "요청 여부는 `open`, `write`, `send` 도구에서만 따집니다",
    ),
    "warning.needs-no-request": ("nobody has to ask for it", "요청 없이도 쓸 수 있는 도구입니다"),
    "warning.only-write-or-send": (
        "it only holds a `write` or a `send` to the request",
        "`write`나 `send` 도구에만 쓰이는 설정입니다",
    ),
    "warning.changes-nothing": ("it changes nothing", "아무것도 바꾸지 않는 도구입니다"),
    "warning.fills-no-form": ("only a `send` fills in a form", "양식을 채우는 것은 `send` 도구뿐입니다"),
    "warning.no-secondary": (
        "only an `irreversible` tool has secondary arguments",
        "보조 인수는 `irreversible` 도구에만 있습니다",
    ),
    "warning.no-refusals": (
        "it only lets an `irreversible` call be tried again",
        "`irreversible` 호출을 다시 시도할 때만 쓰이는 설정입니다",
    ),
    "warning.no-shell": ("only an `execute` tool has a command line", "명령줄은 `execute` 도구에만 있습니다"),
    "warning.any-sql": (
        "any SQL then runs unasked. Make it `execute`",
        "어떤 SQL이든 승인 없이 실행됩니다. `execute`로 바꾸세요",
    ),
    "warning.sends-nothing": ("it sends nothing", "아무것도 보내지 않는 도구입니다"),
    "warning.strict-sources": ("no source that the user names vouches", "사용자가 지정한 출처도 보증하지 못합니다"),
    "warning.strict-arguments": ("every argument needs the same proof", "모든 인수에 같은 근거가 필요합니다"),
    "warning.wildcard-name": (
        "{name:code} is read as it stands, since a name has no wildcard. List each one",
        "이름에는 와일드카드가 없어서 {name:code} 값을 글자 그대로 읽습니다. 하나씩 나열하세요",
    ),
    "warning.proves-no-target": (
        "no tool of this policy has a target that it could prove",
        "이 정책에는 이것으로 확인할 대상이 있는 도구가 없습니다",
    ),
    "warning.no-arguments": (
        "has no `arguments` that take the id, so it proves nothing",
        "ID를 받는 `arguments`가 없어서 아무것도 확인해 주지 못합니다",
    ),
    "warning.idle-for-effect": (
        "does nothing when the effect is {effect:code}: {why}",
        "effect가 {effect:code}일 때는 효과가 없습니다. {why}",
    ),
    "warning.idle-for-memory": (
        "does nothing for a tool in `memory.recalled_by`: {why}",
        "`memory.recalled_by`에 있는 도구에는 효과가 없습니다. {why}",
    ),
    "warning.idle-if-strict": (
        "does nothing in the strict profile, where {why}",
        "strict 프로필에서는 효과가 없습니다. {why}",
    ),
    "warning.wildcard-tool": (
        "a tool's name has no wildcard, so that a server's new tool gets no effect unseen. Give each its entry",
        "서버에 새로 생긴 도구가 모르는 사이에 effect를 얻지 않도록, 도구 이름에는 와일드카드가 없습니다. "
        "도구마다 항목을 만드세요",
    ),
    "warning.idle-for-content": (
        "{argument:code} is content, which is never checked, so its {key:code} entry does nothing",
        "{argument:code} 인수는 검사하지 않는 content여서 {key:code} 항목은 효과가 없습니다",
    ),
    "warning.compound-content": (
        "{argument:code} is only ever content, so no name proves it",
        "{argument:code} 인수는 항상 content여서 어떤 이름으로도 확인되지 않습니다",
    ),
    "warning.strict-budgets": (
        "does nothing in the strict profile, where both budgets are 0",
        "strict 프로필에서는 두 한도가 모두 0이어서 효과가 없습니다",
    ),
    "warning.only-content": (
        "{argument:code} is only ever content, which needs no proof and takes none. To let a link from this "
        "result be sent on, list it under `links` in `records` (docs/records.md)",
        "{argument:code} 인수는 항상 content여서 근거가 필요하지도, 쓰이지도 않습니다. 이 결과에 나온 링크를 "
        "보낼 수 있게 하려면 `records`의 `links`에 적으세요(docs/records.md)",
    ),
}
