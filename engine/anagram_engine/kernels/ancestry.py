"""Which nodes of a token tree each new token attends to."""

from anagram_engine.arrays import Bools, Ints
from anagram_engine.kernels.compiled import compiled


@compiled
def deepen(slots: Ints, parent: Ints, depth: Ints) -> None:
    """Fill in the depths of new nodes, each of which comes after its parent."""
    for slot in slots:
        depth[slot] = depth[parent[slot]] + 1 if parent[slot] >= 0 else 0


@compiled
def gather(slots: Ints, parent: Ints, column: Ints, ancestors: Ints, visible: Bools) -> int:
    """List each block's nodes and their ancestors once, and mark which of them each row sees.

    `slots` is [blocks, rows]; it fills `ancestors` [blocks, columns] and `visible`
    [blocks, rows, columns], and returns the most columns used. `column` is -1 for every slot.
    """
    most = 0
    for block in range(len(slots)):
        used = 0
        for row in range(slots.shape[1]):
            slot = slots[block, row]
            while slot >= 0:
                if column[slot] < 0:
                    column[slot], ancestors[block, used] = used, slot
                    used += 1
                visible[block, row, column[slot]] = True
                slot = parent[slot]
        for at in range(used):
            column[ancestors[block, at]] = -1
        ancestors[block, used:] = ancestors[block, 0]  # padding too must point at finite values
        most = max(most, used)
    return most
