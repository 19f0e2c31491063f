"""Small changes to text that several layers make."""


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
