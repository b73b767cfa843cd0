"""A program that uses the broker. A call that got no answer is made again under its id, as the manual says to."""

from secrets import token_hex

from stress.kill.agent import LOST, RAN, Stopped
from stress.kill.ways.way import POLICY, Way


class BrokerWay(Way):
    def command(self):
        return [f"{__package__}.program", POLICY, self.store, self.world.server_port]

    def connect(self):
        self.victim.hear()

    def begin(self, number):
        self._conversation = token_hex(8)

    def _ask(self, step, **request):
        def send():
            self.victim.tell(request | {"conversation": self._conversation})
            return self.victim.hear()

        while (answer := self.request(step, send)) == LOST:
            pass
        return answer

    def user(self, text):
        self._ask("message", text=text)

    def call(self, tool, arguments):
        answer = self._ask("call", tool=tool, arguments=arguments, id=token_hex(8))
        return LOST if "unknown" in answer else Stopped(**answer) if answer else RAN
