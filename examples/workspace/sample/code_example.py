"""A small program for the workspace tools to read and count."""


def count_words(text: str) -> int:
    """Return how many words the text holds."""
    return len(text.split())


if __name__ == "__main__":
    print(count_words("hosts, clients and servers"))
