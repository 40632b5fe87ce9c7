"""The one thread that runs the models. The questions that wait for a model share its next pass."""

import threading
from concurrent.futures import Future
from typing import NamedTuple

from anagram_engine.arrays import Floats
from anagram_engine.lm.tokens import Question


class _Asked(NamedTuple):
    question: Question
    reply: Future[Floats]


class Passes:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: list[_Asked] = []
        self._is_running = False

    def answer(self, question: Question) -> Floats:
        asked = _Asked(question, Future())
        with self._changed:
            self._waiting.append(asked)
            self._changed.notify()
            if not self._is_running:
                self._is_running = True
                threading.Thread(target=self._run, name="passes", daemon=True).start()
        return asked.reply.result()

    def close(self) -> None:
        """The thread ends once nothing waits."""
        with self._changed:
            self._is_running = False
            self._changed.notify_all()

    def _run(self) -> None:
        while shared := self._take():
            _answer(shared)

    def _take(self) -> list[_Asked]:
        """The oldest question, and the others for its model."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or not self._is_running)
            waiting = self._waiting
            shared = [a for a in waiting if a.question.model is waiting[0].question.model]
            self._waiting = [
                a for a in waiting if a.question.model is not waiting[0].question.model
            ]
            return shared


def _answer(shared: list[_Asked]) -> None:
    try:
        replies = shared[0].question.model.answer([asked.question for asked in shared])
    except Exception as error:
        if len(shared) == 1:
            return shared[0].reply.set_exception(error)
        for asked in shared:  # find the one at fault
            _answer([asked])
    else:
        for asked, reply in zip(shared, replies, strict=True):
            asked.reply.set_result(reply)
