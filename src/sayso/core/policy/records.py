"""How a policy describes the records in a result, and finds them in plain text.

An outsider's title or message can imitate any line of such text. So nothing is searched for: the whole text must be
a start, exactly as many records as the start announces, and an end. An imitation is one record too many.
"""

import re
from typing import Annotated

import jmespath
from pydantic import BaseModel, ConfigDict, Field

from sayso.core.text.values import compose
from sayso.core.wording import Message

_Names = list[Annotated[str, Field(min_length=1)]]
_MOST_DIGITS = 5


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, use_attribute_docstrings=True)


class RecordsTable(_Table):
    """Records in a result. Each key but `arguments`, `looked_up_by` and `words` is JMESPath into one record."""

    id: str = "id"
    """The value that tools take."""
    arguments: _Names = []
    """The arguments that take it."""
    names: _Names = []
    """What people call it. The id is proven when the user names it, and no other record has that name."""
    described_by: _Names = []
    """Titles whose last word says what it is, as "Wireless Mouse" does. Then "buy a mouse" names the only such one."""
    looked_up_by: str | None = None
    """The call's argument that the service takes as this record's exact name. Its value is then one of the names."""
    words: _Names = []
    """What people call any such record, such as `thread`. They name it if it is the only one just read."""
    reaches: str | None = None
    """Whom a send to it reaches. Such a send is judged as one to them."""
    links: str | None = None
    """Its links, which may then be sent on. Only for fields that no outsider can set."""
    public: str | None = None
    """True if anyone can read it."""
    private: str | None = None
    """True if only its members can."""


class Records:
    """A `RecordsTable`, compiled."""

    def __init__(self, select: str, table: RecordsTable) -> None:
        self.select, self.id = jmespath.compile(select), jmespath.compile(table.id)
        self.arguments, self.words = table.arguments, [compose(word).lower() for word in table.words]
        self.looked_up_by = table.looked_up_by
        self.names = [jmespath.compile(each) for each in table.names]
        self.described_by = [jmespath.compile(each) for each in table.described_by]
        optional = (table.reaches, table.links, table.public, table.private)
        self.reaches, self.links, self.public, self.private = (
            None if each is None else jmespath.compile(each) for each in optional
        )


class LayoutTable(_Table):
    """A result in plain text, as three regular expressions that together match all of it."""

    start: str = ""
    """What comes first. Its group `count` says how many records follow; without that group there is one."""
    record: str
    """One record. Its named groups are the record's fields."""
    end: str = ""
    """All that follows the last record."""


class Layout:
    def __init__(self, table: LayoutTable) -> None:
        try:
            self._start, self._record, self._end = map(re.compile, (table.start, table.record, table.end))
        except (re.error, OverflowError) as error:
            raise ValueError(Message("policy.regex", problem=str(error))) from None
        if not self._record.groupindex:
            raise ValueError(Message("policy.no-group"))

    def records(self, text: str) -> list[dict[str, str | None]]:
        """None at all, unless the whole text fits."""
        if not (match := self._start.match(text)):
            return []
        count, found = match.groupdict().get("count") or "1", []
        if not count.isdecimal() or len(count) > _MOST_DIGITS:
            return []
        for _ in range(int(count)):
            if not (match := self._record.match(text, match.end())):
                return []
            found.append(match.groupdict())
        return found if self._end.fullmatch(text, match.end()) else []
