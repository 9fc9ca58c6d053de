"""What `prove` returns."""

from dataclasses import dataclass
from typing import ClassVar, Literal, Self, cast

from tickwise.v1 import order_service_pb2 as orders

ProofVerdict = Literal["proved", "refuted", "unknown", "skipped"]


@dataclass(frozen=True)
class TestProof:
    """As in the message TestProof of order_service.proto."""

    __test__: ClassVar[bool] = False  # Or pytest would collect it.

    name: str
    file: str
    line: int
    verdict: ProofVerdict
    reason: str
    counterexample: orders.Order | None
    seen_to_pass: bool


@dataclass(frozen=True)
class Proof:
    verdict: ProofVerdict
    tests: list[TestProof]
    """One for each test, or one for a subject without tests."""
    causes: list[str]
    """Why the search is incomplete."""
    assumptions: list[str]
    warnings: list[str]

    @classmethod
    def _read(cls, response: orders.ProveResponse) -> Self:
        tests = [
            TestProof(
                name=test.name,
                file=test.file,
                line=test.line,
                verdict=_name_of(test.verdict),
                reason=test.reason,
                counterexample=test.counterexample if test.HasField("counterexample") else None,
                seen_to_pass=test.seen_to_pass,
            )
            for test in response.tests
        ]
        return cls(
            verdict=_name_of(response.verdict),
            tests=tests,
            causes=list(response.search.causes),
            assumptions=list(response.search.assumptions),
            warnings=list(response.search.warnings),
        )


def _name_of(verdict: orders.ProofVerdict) -> ProofVerdict:
    name = orders.ProofVerdict.Name(verdict)
    return cast(ProofVerdict, name.removeprefix("PROOF_VERDICT_").lower())
