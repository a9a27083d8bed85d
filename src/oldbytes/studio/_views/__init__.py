"""The views that any format gets by having an ability. Each one's page is web/views/NAME/index.tsx."""

from oldbytes.core import Lazy
from oldbytes.plugin import View


def _view(ability: str, name: str, title: str, backend: str | None = None) -> tuple[Lazy, View]:
    module = f"oldbytes.studio:_static/views/{name}.js"
    made = Lazy(f"oldbytes.studio._views.{backend}") if backend else None
    return Lazy(ability), View(name, title, module, (), backend=made)


BY_ABILITY = (
    _view("oldbytes.core:HasFont", "font", "Font", "media:FontBackend"),
    _view("oldbytes.core:HasAnimations", "animation", "Animations", "media:AnimationBackend"),
    _view("oldbytes.core:HasPicture", "picture", "Picture", "media:PictureBackend"),
    _view("oldbytes.core:HasPalette", "palette", "Palette", "media:PaletteBackend"),
    _view("oldbytes.core:HasSound", "sound", "Sound", "media:SoundBackend"),
    _view("oldbytes.core:HasTable", "table", "Table", "table:TableBackend"),
    _view("oldbytes.core:HasMessages", "translation", "Translation", "translation:TranslationBackend"),
    _view("oldbytes.debug:Runnable", "play", "Play", "play.backend:PlayBackend"),
    _view("oldbytes.core:HasMembers", "members", "Members", "media:MembersBackend"),
)
"""In the order of their tabs."""
