"""OpenVoiceOS reads what is spoken as SSML, and a name or a table rule can hold anything."""


def without_markup(text: str, ampersand: str) -> str:
    """Entities won't do: a voice without SSML gets them as they are, and spells them out."""
    return " ".join(text.translate({ord("<"): " ", ord(">"): " ", ord("&"): f" {ampersand} "}).split())
