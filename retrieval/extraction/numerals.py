"""The numbers of list items, in letters and in Roman numerals."""

from string import ascii_lowercase

ROMAN_DIGITS = {
    **{1000: "m", 900: "cm", 500: "d", 400: "cd", 100: "c", 90: "xc", 50: "l", 40: "xl"},
    **{10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"},
}


def roman(number: int) -> str:
    if not 0 < number < 4000:
        return str(number)
    text = ""
    for value, digits in ROMAN_DIGITS.items():
        count, number = divmod(number, value)
        text += digits * count
    return text


def alphabetic(number: int) -> str:
    """As browsers count: z, aa, ab."""
    if number < 1:
        return str(number)
    rest, letter = divmod(number - 1, 26)
    return (alphabetic(rest) if rest else "") + ascii_lowercase[letter]


def repeated(number: int, symbols: str = ascii_lowercase) -> str:
    """As Word counts: z, aa, bb."""
    if not 0 < number <= 30 * len(symbols):
        return str(number)
    rounds, index = divmod(number - 1, len(symbols))
    return symbols[index] * (rounds + 1)
