"""CUDA graphs: a pass is some 500 small operations, which a GPU replays in the time of a few."""

from collections.abc import Callable

import torch

from anagram_engine.lm.attention import Batch


class Recordings:
    """One for each shape of batch. A shape first runs as it is, and is recorded if it recurs."""

    def __init__(self, forward: Callable[[Batch], None], device: torch.device) -> None:
        self._forward, self._stream = forward, torch.cuda.Stream(device)
        self._met: set[torch.Size] = set()
        self._graphs: dict[torch.Size, tuple[torch.cuda.CUDAGraph, Batch]] = {}

    def __call__(self, batch: Batch) -> None:
        shape = batch.visible.shape
        if shape not in self._met:
            self._forward(batch)
            self._met.add(shape)
            return
        if shape not in self._graphs:
            self._graphs[shape] = self._record(batch), batch
        graph, inputs = self._graphs[shape]
        for recorded, given in zip(inputs, batch, strict=True):
            recorded.copy_(given)
        graph.replay()

    def forget(self) -> None:
        """A graph holds the addresses of all that it reads, so it cannot outlive their moving."""
        self._graphs.clear()

    def _record(self, batch: Batch) -> torch.cuda.CUDAGraph:
        graph = torch.cuda.CUDAGraph()
        # They never run at once, so all share the first one's scratch memory.
        scratch = next((other.pool() for other, _ in self._graphs.values()), None)
        with torch.cuda.stream(self._stream):
            graph.capture_begin(scratch, capture_error_mode="thread_local")
            try:
                self._forward(batch)
            finally:
                graph.capture_end()
        return graph
