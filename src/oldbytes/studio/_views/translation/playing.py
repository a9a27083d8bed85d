"""What Play needs of a project: the game with its text, and a way to edit that text."""

from oldbytes.core import Document
from oldbytes.debug import Address
from oldbytes.debug._machine.opening import AnyMachine

from .projects import desk_of


class Playing:
    """Without a project, the game is played as it is and has no texts of this kind."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @property
    def document(self) -> Document:
        desk = desk_of(self._document)
        return desk.project.played(self._document) if desk else self._document

    @property
    def revision(self) -> object:
        """Changes whenever `document` may have."""
        desk = desk_of(self._document)
        return self._document.workspace.revision, desk, desk and desk.project.revision

    def texts_at(self, machine: AnyMachine, address: Address) -> dict[str, str]:
        """The whole messages that an instruction's strings belong to, by id. A selection has several."""
        desk = desk_of(self._document)
        first = machine.message_id(address) if desk else None
        if desk is None or first is None or first not in desk.project.messages:
            return {}
        desk.follow()
        ids = [message.id for message in desk.groups[desk.project.messages[first].group]]
        texts, start = {}, machine.find_message(first)
        for id in ids[ids.index(first) :]:
            if machine.find_message(id) != start:
                break
            texts[id] = desk.project.text_of(id)
        return texts

    def translate(self, id: str, text: str) -> None:
        if desk := desk_of(self._document):
            with desk.changing([id]):
                desk.project.translate(id, text)
