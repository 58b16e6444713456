"""The longest line. Read a file, and return two values.

These calls are checked:
    longest_line("lessons/shopping.txt")  ->  ('2 apples', 8)
    longest_line("no-such-file.txt")  raises  FileNotFoundError
"""


def longest_line(path: str) -> tuple[str, int]:
    """Return the file's longest line, without its line break, and that line's length."""
    # BEGIN SOLUTION
    longest = ""
    with open(path) as file:
        for line in file:
            if len(line.strip()) > len(longest):
                longest = line.strip()
    return longest, len(longest)
    # END SOLUTION
