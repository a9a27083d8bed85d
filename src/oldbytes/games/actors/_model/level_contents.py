"""A level's actors as they are now: what its checks, edits and physics work on."""

from collections.abc import Sequence
from functools import partial

from oldbytes.core import LazyList, NotFoundError, Source, located

from .actor import Actor
from .actor_index import Index, actor_list
from .project import Project, XmlFile


class LevelContents:
    """Finds actors through an index, so that an edit does not have the whole file read again."""

    def __init__(self, document: XmlFile) -> None:
        self.document = document
        self._known = Index()
        self._known_source: Source | None = None

    def follow(self, offset: int, removed: int, added: int) -> None:
        """Take in a splice of the document."""
        self._known.follow(self.document.source, offset, removed, added)

    @property
    def index(self) -> Index:
        document = self.document
        # A member of an archive is not told of its splices.
        if self._known.is_stale or (document.holder and document.source is not self._known_source):
            with located(file=document.name):
                self._known.read(document.source)
            self._known_source = document.source if document.holder else None
        return self._known

    @property
    def project(self) -> Project:
        return self.document.project

    @property
    def derived(self) -> bool:
        """Whether the level is for an engine that was derived from the book's."""
        listed = actor_list(self.index.shell)
        return self.project.is_derived or bool(listed and listed.name == "Actors")

    @property
    def actors(self) -> Sequence[Actor]:
        return LazyList(len(self.index.elements), partial(self._actor_at, derived=self.derived))

    def _actor_at(self, position: int, *, derived: bool) -> Actor:
        index = self.index
        actor_id, element = int(index.ids[position]), index.elements[position]
        return Actor(actor_id, position, element, self.project, derived=derived, inherits=True)

    def actor(self, id: int) -> Actor:
        position = self.index.position_of(id)
        if position is None:
            raise NotFoundError(
                f"there is no actor {id}; `oldbytes actors list` shows the ids", file=self.document.name
            )
        return self.actors[position]
