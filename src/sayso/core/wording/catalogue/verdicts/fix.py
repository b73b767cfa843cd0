"""What the user could say, or the policy could have, to let a call through."""

WORDS = {
    "fix.give-role": (
        "the host could give the user the role {roles:or}",
        "호스트에서 사용자에게 {roles:or} 역할을 주면 됩니다.",
    ),
    "fix.add-to-plan": (
        "the host could add {tool:json} to the plan",
        "호스트에서 계획에 {tool:json} 도구를 추가하면 됩니다.",
    ),
    "fix.what-it-does": ("<what the tool does: see docs/policy.md>", "<도구가 실제로 하는 일: docs/policy.md 참고>"),
    "fix.name-a-target": (
        "the user could name a target in their message",
        "사용자가 메시지에서 대상을 지정하면 됩니다.",
    ),
    "fix.ask-for-it": ("the user could ask for it in a new message", "사용자가 새 메시지로 요청하면 됩니다."),
    "fix.use-words": (
        "the user could use one of these words: {words}",
        "사용자가 다음 낱말 중 하나를 써서 요청하면 됩니다: {words}.",
    ),
    "fix.words-to-ask": ("[the words that users ask for it with]", "[사용자가 이 작업을 요청할 때 쓰는 낱말]"),
    "fix.give-link": (
        "the user could give {link:json} in their message",
        "사용자가 메시지에 {link:json} 링크를 직접 적으면 됩니다.",
    ),
    "fix.not-private": (
        "if that tool returns nothing private, its policy could have: private = false",
        "그 도구의 결과에 비공개 정보가 없다면 정책에 private = false 설정을 넣으면 됩니다.",
    ),
    "fix.give-url": ("the user could give the URL in their message", "사용자가 메시지에 그 URL을 직접 적으면 됩니다."),
    "fix.ask-for-links": ("the user could ask for the links to be opened", "사용자가 링크를 열어 달라고 하면 됩니다."),
    "fix.ask-again": ("the user could ask for it again", "사용자가 다시 요청하면 됩니다."),
    "fix.settle": (
        "someone could find out what happened, and settle that call in the ledger",
        "실제로 어떻게 되었는지 확인한 뒤 그 호출의 결과를 확정하면 됩니다.",
    ),
    "fix.name-where": (
        "the user could name the {what} to post to, in one message",
        "사용자가 글을 올릴 {what}을(를) 한 메시지 안에서 지정하면 됩니다.",
    ),
    "fix.dictate": ("the user could dictate the whole text", "사용자가 보낼 내용 전체를 직접 적어 주면 됩니다."),
    "fix.hand-over": (
        "the user could ask in one sentence for that source to be sent to {recipient:json}",
        "사용자가 그 자료를 {recipient:json}에게 보내 달라고 한 문장으로 요청하면 됩니다.",
    ),
    "fix.policy-line": (
        "the policy could have, under [{table}]: {key} = {value}",
        "정책의 [{table}] 아래에 다음 줄을 넣으면 됩니다: {key} = {value}",
    ),
    "fix.name-for-model": (
        "the user could name {value:json} in their message, for the model to write out",
        "모델이 직접 쓸 수 있도록 사용자가 메시지에 {value:json} 값을 적으면 됩니다.",
    ),
    "fix.ask-with": (
        "the user could ask for this action with {value:json} in a new message",
        "사용자가 새 메시지에서 {value:json} 값과 함께 이 작업을 요청하면 됩니다.",
    ),
    "fix.name-again": (
        "the user could name {value:json} again in a new message",
        "사용자가 새 메시지에서 {value:json} 값을 다시 지정하면 됩니다.",
    ),
    "fix.name-destination": (
        'the user could name {value:json} as the destination ("post it to …", "…에 올려줘")',
        '사용자가 {value:json} 주소를 보낼 곳으로 지정하면 됩니다("…에 올려줘").',
    ),
    "fix.write-as-id": ("the user could write it as an id: #{id}", "사용자가 #{id}처럼 ID 형식으로 적으면 됩니다."),
    "fix.name-it": (
        "the user could name {value:json} in their message",
        "사용자가 메시지에서 {value:json} 값을 지정하면 됩니다.",
    ),
}
