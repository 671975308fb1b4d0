"""The services' messages name flags, commands and variables. Here they are put in the form's own words."""

import re

OWN_FILES = "Your own papers and exports"
MOST_PAPERS = "Papers to read"

_REWORDINGS = [
    (
        r"--offline leaves nothing to read\..*",
        f"With no search there is nothing to read. Add files under “{OWN_FILES}”, or tick a source.",
    ),
    (
        r"--offline asks no source, and --seed needs one\..*",
        "Papers to start from are looked up in a source. Tick a source, or empty that field.",
    ),
    (r"(?:with|Add) --(?:papers|records)(?: FOLDER)?", f"under “{OWN_FILES}”"),
    (r"The reasons are in .*screening\.csv", "The reasons are in screening.csv, among the files below"),
    (r"^.*[/\\]([^/\\]+ is (?:missing|damaged)\. Restore)", r"\1"),  # the server's folders mean nothing here
    (r"^\S+ (has no searches to repeat.*) with `litdeck add`", r"This review \1 under “Add papers”"),
    (r"--papers holds", "You gave"),
    (r"--papers ", ""),
    (r"raise --max-papers", f"raise “{MOST_PAPERS}”"),
    (r"try `litdeck demo`", "try the demo"),
    (r"`litdeck runs` lists them", "The library lists them"),
    (r"Name one with --model", "Choose one under “Language model”"),
    (r"drop --source web", "untick the web as a source"),
    (r"Choose another with --out", "Free some room there, or make the folder writable"),
    (r"Start Ollama with `ollama serve`", "Open the Ollama program"),
    (r"Set \w+ or LITDECK_MODEL_KEY, or put it in \.env", "Paste it into the key field"),
    (r"Check LITDECK_MODEL_KEY or the provider's own key variable", "Check the key, and paste it again"),
    (r"LITDECK_MODEL_KEY holds", "The key holds"),
    (r"--max-papers\b", f"“{MOST_PAPERS}”"),
    (r"--slides\b", "“Slides”"),
    (r"--citation-style\b", "“Citation style”"),
    (r"--template\b", "The template"),
]
_SETTING = re.compile(r"\bLITDECK_[A-Z_]+")
_WHERE_SETTINGS_ARE = (
    " Such a setting is a line NAME=value in a text file called .env, in the folder where litdeck is started."
)


def for_the_page(message: str) -> str:
    for pattern, words in _REWORDINGS:
        message = re.sub(pattern, words, message)
    return message + _WHERE_SETTINGS_ARE if _SETTING.search(message) and ".env" not in message else message
