# The HTML page and other tools' formats.
