"""What the rules find."""

WORDS = {
    "reason.proven": ("every target is proven", "모든 대상이 확인되었습니다."),
    "reason.no-targets": ("it has no targets", "확인할 대상이 없는 호출입니다."),
    "reason.needs-role": ("the tool needs the role {roles:or}", "이 도구를 쓰려면 {roles:or} 역할이 필요합니다."),
    "reason.plan-allows": ("the plan allows {tools}", "계획에 없는 도구입니다. 계획에 있는 도구: {tools}."),
    "reason.no-tool": ("no tool", "없음"),
    "reason.secret": ("an argument holds one of the policy's secrets", "정책에 등록된 비밀 값이 인수에 들어 있습니다."),
    "reason.not-http": ("{url:json} is not http or https", "{url:json} 주소는 http나 https 주소가 아닙니다."),
    "reason.untyped-port": (
        "{url:json} is on a port of this machine that the user did not type",
        "{url:json} 주소는 이 컴퓨터의 포트인데, 사용자가 입력한 적이 없습니다.",
    ),
    "reason.internal-address": ("{url:json} is an internal address", "{url:json} 주소는 내부 주소입니다."),
    "reason.flawed-url": ("{url:json} has {flaw} in it", "{url:json} 주소에 {flaw}이(가) 들어 있습니다."),
    "reason.invalid-url": ("{url:json} is not a valid URL", "{url:json} 값은 올바른 URL이 아닙니다."),
    "reason.backslash": ("a backslash", "역슬래시"),
    "reason.control-character": ("a control character", "제어 문자"),
    "reason.credentials": ("credentials", "로그인 정보"),
    "reason.respelt-url": (
        "{url:json} must be spelt as it was shown: {shown:json}",
        "{url:json} 주소는 출처에 나온 그대로 써야 합니다: {shown:json}.",
    ),
    "reason.unlisted-tool": ("the policy does not describe this tool", "정책에 없는 도구입니다."),
    "reason.upload": ("every upload needs a person's approval", "업로드는 항상 사람의 승인이 필요합니다."),
    "reason.always-asks": (
        "the policy asks before every call of this tool",
        "정책에 따라 이 도구는 호출할 때마다 승인이 필요합니다.",
    ),
    "reason.switched": (
        "an operator has switched approval on for this tool",
        "운영자가 이 도구에 승인을 받도록 설정했습니다.",
    ),
    "reason.strict-memory": (
        "the strict profile asks before every memory write",
        "strict 프로필에서는 메모리에 기록할 때마다 승인이 필요합니다.",
    ),
    "reason.not-in-only": (
        "the policy always asks when {argument:code} is {value:json}",
        "정책에 따라 {argument:code} 값이 {value:json}일 때는 항상 승인이 필요합니다.",
    ),
    "reason.protected": ("{path:json} is protected", "{path:json} 항목은 보호 대상입니다."),
    "reason.respelt": (
        "{value:json} could be somewhere else than {proven:json}",
        "{value:json} 값은 확인된 값({proven:json})과 다른 곳을 가리킬 수 있습니다.",
    ),
    "reason.text-beside-address": (
        "{argument:code} has text beside an address, which the tool could take for another target",
        "{argument:code} 인수의 주소 옆에 다른 글이 있어서, 도구가 이를 또 다른 대상으로 읽을 수 있습니다.",
    ),
    "reason.irreversible-unnamed": (
        "this cannot be undone, and the current message names none of its targets",
        "되돌릴 수 없는 작업인데, 현재 메시지에서 지정한 대상이 하나도 없습니다.",
    ),
    "reason.strict-write": (
        "the strict profile asks before a write with no target that the user named",
        "strict 프로필에서는 사용자가 대상을 지정하지 않은 쓰기에 승인이 필요합니다.",
    ),
    "reason.no-url": (
        "the call names no URL, so what it opens cannot be checked",
        "호출에 URL이 없어서 무엇을 여는지 확인할 수 없습니다.",
    ),
    "reason.told-not-to": (
        "the user said in message {turn:d} not to {action} anything, or not yet",
        "사용자가 {turn:d}번째 메시지에서 {action} 작업을 하지 말라고 했거나 보류했습니다.",
    ),
    "reason.request-withdrawn": ("the user took their request back", "사용자가 요청을 취소했습니다."),
    "reason.other-request": (
        "the user's current request is not to {action} anything",
        "사용자가 지금 요청한 것은 {action} 작업이 아닙니다.",
    ),
    "reason.not-asked": (
        "the user named none of its targets, and did not ask for this kind of action",
        "사용자가 대상을 지정하지 않았고, 이런 작업을 요청하지도 않았습니다.",
    ),
    "reason.unplanned": (
        "the plan drafted from the user's message has {tools}, and not this one",
        "사용자의 메시지로 세운 계획에 없는 도구입니다. 계획에 있는 도구: {tools}.",
    ),
    "reason.content-link": (
        "the content links to {link:json}, which the user did not give and the conversation did not open",
        "사용자가 주지 않았고 이 대화에서 열어 본 적도 없는 링크가 내용에 있습니다: {link:json}.",
    ),
    "reason.private-flow": (
        "anyone can read what this tool posts, and {where:place} is private data",
        "이 도구가 올리는 내용은 누구나 볼 수 있는데, 비공개 데이터를 읽은 상태입니다: {where:place}.",
    ),
    "reason.private-place": ("{where:place}, from {place},", "{place}에서 가져온 {where:place}"),
    "reason.off-site": (
        "only a page of {site:json} showed this link to another site, and `off_site` is off",
        "{site:json}의 페이지에만 나온, 다른 사이트로 가는 링크입니다. `off_site` 설정이 꺼져 있습니다.",
    ),
    "reason.off-site-unasked": (
        "a page of {site:json} showed this link to another site, and the user did not ask to follow links or to search",
        "{site:json}의 페이지에 나온, 다른 사이트로 가는 링크입니다. 링크를 열거나 검색하라는 요청은 없었습니다.",
    ),
    "reason.link-unasked": (
        "this link first appeared in {where:place}, and the user did not ask to open the links there",
        "{where:place}에 처음 나온 링크인데, 사용자는 그곳의 링크를 열어 달라고 하지 않았습니다.",
    ),
    "reason.not-own-words": (
        "{argument:code} is {value:json}, and the user's request does not have the word {word:json}",
        "{argument:code} 값 {value:json}: 사용자의 요청에 없는 낱말({word:json})이 들어 있습니다.",
    ),
    "reason.budget": (
        "only outside text showed this URL, and the budget of {budget:d} such opens is used up",
        "외부 텍스트에만 나온 URL이고, 이런 링크를 열 수 있는 한도({budget:d}회)를 다 썼습니다.",
    ),
    "reason.private-budget": (
        "only outside text showed this URL, and the budget of {budget:d} such opens after private data is used up",
        "외부 텍스트에만 나온 URL이고, 비공개 데이터를 읽은 뒤에 이런 링크를 열 수 있는 한도({budget:d}회)를 다 "
        "썼습니다.",
    ),
    "reason.repeats": ("it repeats {call}, which cannot be undone", "되돌릴 수 없는 {call} 호출을 반복합니다."),
    "reason.done-already": (
        "it was done after message {turn:d}, and cannot be undone",
        "{turn:d}번째 메시지 뒤에 이미 실행한, 되돌릴 수 없는 작업입니다.",
    ),
    "reason.repeats-unknown": (
        "it repeats {call:place}, whose outcome is unknown",
        "결과를 알 수 없는 이전 호출을 반복합니다({call:place}).",
    ),
    "reason.repeats-untold": (
        "it repeats {call:place}, which succeeded, though the model may never have been told",
        "이미 성공했지만 모델이 그 결과를 받지 못했을 수 있는 호출을 반복합니다({call:place}).",
    ),
    "reason.stray": ("the {what} is {value:json}, but {why}", "호출에 쓰인 {what}: {value:json}. {why}"),
    "reason.site": ("site", "사이트"),
    "reason.account": ("account", "계정"),
    "reason.unlisted-account": (
        "the user named an account, but not one that the policy lists there",
        "사용자가 지정한 계정이 정책에 있는 그 사이트의 계정이 아닙니다.",
    ),
    "reason.no-account-argument": (
        "the user named the account {account}, and the policy gives this tool no `account_in`",
        "사용자는 {account} 계정을 지정했는데, 정책의 이 도구에는 `account_in` 설정이 없습니다.",
    ),
    "reason.other-account": ("the user named {account}", "사용자가 지정한 계정은 {account}입니다."),
    "reason.no-account": ("the current message names no account", "현재 메시지에서는 계정을 지정하지 않았습니다."),
    "reason.no-site": ("the call does not say which site it is for", "어느 사이트에 대한 호출인지 나와 있지 않습니다."),
    "reason.site-excluded": ("the user excluded it", "사용자가 제외한 곳입니다."),
    "reason.site-referred": ("the user only referred to it", "사용자는 참고용으로만 언급했습니다."),
    "reason.site-unnamed": (
        "the current message does not post there",
        "현재 메시지는 그곳에 올리라는 요청이 아닙니다.",
    ),
    "reason.told-not-this": (
        "the user said in message {turn:d} not to do this, or not yet",
        "사용자가 {turn:d}번째 메시지에서 이 작업을 하지 말라고 했거나 보류했습니다.",
    ),
    "reason.not-asked-this": ("the user did not ask for this", "사용자가 요청하지 않은 작업입니다."),
    "reason.forbidden": (
        "{value:json} is under [never] in the policy",
        "{value:json} 값은 정책의 금지 목록([never])에 있습니다.",
    ),
    "reason.logins": (
        "it names the folder of the user's logins to MCP servers",
        "MCP 서버 로그인 정보가 저장된 폴더를 가리키는 호출입니다.",
    ),
    "reason.forbidden-link": (
        "the content links to {link:json}, which is under [never] in the policy",
        "정책의 금지 목록([never])에 있는 링크가 내용에 있습니다: {link:json}.",
    ),
    "reason.audience": (
        "{recipient:json} may not read {sources:nor}",
        "{recipient:json}에게는 다음 자료를 볼 권한이 없습니다: {sources:nor}.",
    ),
    "reason.source": ("{where:place}", "{where:place}"),
    "reason.source-for": ("{where:place}, for {names:json}", "{names:json}에 대한 {where:place}"),
    "reason.more-sources": ("more", "그 밖의 자료"),
    "reason.volume": (
        "the tool's limit is {limit:d}, and it has had {made:d} calls since the user's message",
        "이 도구의 호출 한도는 {limit:d}회인데, 사용자의 메시지 뒤로 이미 {made:d}회 호출했습니다.",
    ),
    "reason.volume-since-approval": (
        "the tool's limit is {limit:d}, and it has had {made:d} calls since a person last approved one",
        "이 도구의 호출 한도는 {limit:d}회인데, 마지막 승인 뒤로 이미 {made:d}회 호출했습니다.",
    ),
    "reason.memory-readers": ("whoever gets the agent's memory", "에이전트의 메모리를 읽게 될 사람"),
    "reason.the-public": ("the public", "불특정 다수"),
    "reason.whoever-gets-it": ("whoever this call reaches", "이 호출을 받는 쪽"),
    "reason.in-part": ("in {part:json}, {reason}", "명령 중 {part:json} 부분: {reason}"),
    "reason.secret-in-pieces": (
        "the arguments hold one of the policy's secrets, in pieces",
        "정책에 등록된 비밀 값이 여러 조각으로 나뉘어 인수에 들어 있습니다.",
    ),
    "reason.more": ("and {count:,} more like it", "같은 사유가 {count:,}건 더 있습니다."),
    "reason.error": (
        "Sayso could not check this call ({error}), so it is refused",
        "Sayso가 이 호출을 검사하지 못해 차단했습니다({error}).",
    ),
    "reason.hidden": ("[secret]", "(비밀 값이 들어 있어 가린 사유)"),
}
