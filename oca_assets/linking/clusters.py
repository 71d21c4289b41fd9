"""Connected components, for records of which some must stay apart."""

from collections.abc import Iterable


class Clusters:
    """Union-find. A cluster is named by its lowest member."""

    def __init__(self, apart: Iterable[tuple[int, int]] = ()) -> None:
        self._parent: dict[int, int] = {}
        self._barred: dict[int, set[int]] = {}  # by cluster: the members that it may not take in
        for a, b in apart:
            self._barred.setdefault(a, set()).add(b)
            self._barred.setdefault(b, set()).add(a)

    def find(self, member: int) -> int:
        root = member
        while root in self._parent:
            root = self._parent[root]
        while member != root:
            self._parent[member], member = root, self._parent[member]
        return root

    def join_group(self, members: Iterable[int]) -> list[tuple[int, int]]:
        """Join members that all belong together; return the pairs that united two clusters."""
        joins = []
        anchors: list[int] = []  # one, unless some of the members must stay apart
        for member in members:
            for anchor in anchors:
                if self.find(anchor) == self.find(member):
                    break
                if self._unite(anchor, member):
                    joins.append((anchor, member))
                    break
            else:
                anchors.append(member)
        return joins

    def moved(self) -> dict[int, int]:
        """The cluster of each member that does not name its own."""
        return {member: self.find(member) for member in list(self._parent)}

    def groups(self) -> list[list[int]]:
        """The members of each cluster that has more than one."""
        groups: dict[int, list[int]] = {}
        for member, cluster in self.moved().items():
            groups.setdefault(cluster, [cluster]).append(member)
        return list(groups.values())

    def _unite(self, a: int, b: int) -> bool:
        low, high = sorted((self.find(a), self.find(b)))
        if any(self.find(barred) == high for barred in self._barred.get(low, ())):
            return False
        self._parent[high] = low
        if high in self._barred:
            self._barred.setdefault(low, set()).update(self._barred.pop(high))
        return True
