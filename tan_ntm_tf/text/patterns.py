"""What a token is, and what is no part of a text. A model keeps its own copy of these.

Python's `regex` and an exported graph's RE2 read them alike, so they have no look-around.
"""

import re
import unicodedata

import regex

# Lines of saved mail that are about its route. The subject is about its topic, and stays.
MAIL_HEADERS = (
    "N[Nn][Tt][Pp]-Posting-[Hh]ost|Organization|Lines|Distribution|Reply-To|In-[Rr]eply-[Tt]o|"
    "Message-I[Dd]|Article-I[.]D[.]|News-Software|Originator|Content-Type|X-[A-Z][A-Za-z-]{1,30}"
)
# Each is one token, which keeps its pieces from being words.
NOT_WORDS = "|".join(
    [
        r"(?:https?://|www\.)[!-~]+",
        r"[A-Za-z0-9._+-]{1,64}@[A-Za-z0-9.-]+",
        r"</?[A-Za-z]{1,10}(?: [A-Za-z-]{1,20}=[^<>]{0,300}| ?/)?>",
        r"&#?[A-Za-z0-9]{1,8};",
        r"\x1b\[[0-9;]{0,20}m",  # a terminal's colours
        # Escapes that an export left in the text. An accent's takes its word, or "tr" would stay.
        r"[A-Za-z]{0,30}(?:\\u00[c-f][0-9a-f][A-Za-z]{0,30})+",
        r"\\(?:n|u[0-9a-f]{4})",
        rf"\n(?:{MAIL_HEADERS}): [^\n]{{0,200}}",
        r"[A-Za-z]{1,8}[nN]['’][tT]",  # or "won't" would leave "won"
    ]
)

LINE_END_HYPHEN = "[-\u2010\u00ad] ?\r?\n *"
_REST = "[\\p{L}\\p{M}\\p{N}\u200c\u200d]*"
WORD = "|".join(
    [
        r"[A-Za-z](?:\+\+|#)",  # C++ and F#
        # Persian's prefix of verbs is written with a half-space, a space or neither.
        rf"(?:ن?م[یي] )?[\p{{L}}\p{{N}}]{_REST}(?:{LINE_END_HYPHEN}\p{{Ll}}{_REST}|\xad{_REST})*",
    ]
)
# U.S., R&D and X-ray, whose letters are no words.
INITIALS = r"(?:\p{Lu}\.){2,6}|[A-Z]{1,2}&[A-Z]{1,2}|[A-Za-z]-\p{L}{3,}"
# No phrase spans a line's end, or any mark but a hyphen, a slash or an apostrophe.
BREAK = "[^\\p{L}\\p{M}\\p{N}\\p{Zs}\\p{Cf}'’/_\u2010\u2011-]"
ELIDED = "[A-Z]['’]"  # the J of "J'ai" is no initial
TOKEN = f"{NOT_WORDS}|{ELIDED}|{INITIALS}|{WORD}|{BREAK}"
# In a text without any of this, no TOKEN has a space in it.
MAY_SPAN = re.compile(
    f"</?[A-Za-z]+ |\n(?:{MAIL_HEADERS}): |[-\u2010\u00ad](?: \r?\n *|\r?\n +)[^\0-`]|م[یي] "
)

NON_ANSWERS = (
    r"n ?[/.]? ?a|nil|nill|null|nan|nope|nothing|none|idk|unknown|blank|empty|deleted|removed"
    r"|(?:nothing|none) (?:really|else|much|at all|so far|to (?:add|say|report)|in particular"
    r"|comes to mind|(?:that )?i can think of)"
    r"|no (?:further |other |additional )?(?:comments?|answer|response|opinion|idea|suggestions?"
    r"|feedback|thanks|thank you|text|abstract)(?: available| provided| given)?"
    r"|not (?:applicable|available|sure|really)|does not apply|(?:i )?(?:do not|don['’]?t) know"
    r"|k\. ?a|keine? (?:angaben?|kommentar|ahnung)|entfällt|wei(?:ß|ss) nicht"
    r"|r\.?a\.?s|néant|rien à (?:signaler|dire|ajouter)|(?:sans|pas de|aucun) commentaires?"
    r"|sin comentarios?|no aplica|no s[eé]|ningun[oa]|sem comentários|nenhuma?|nessun commento"
    r"|n\.?v\.?t|无|没有|特になし|特にありません|なし|없음|없습니다"
)
_MARKS = r"[^\p{L}\p{N}\n]*"
_COPYRIGHT = r"(?:(?:Crown )?Copyright:? *)?(?:©|\([cC]\) *[12][0-9]{3})|Copyright:? [12][0-9]{3}"
# These say nothing of a document's subject.
IGNORED = "(?m)" + "|".join(
    [
        f"^{_MARKS}(?i:{NON_ANSWERS}){_MARKS}$",
        rf"[.!?)\]] +(?:{_COPYRIGHT})[^\n]{{0,450}}$",  # a publisher's, after an abstract
        rf"^(?:{_COPYRIGHT})[^.\n]{{0,60}}\.?",  # or before it
        r"All [Rr]ights [Rr]eserved",
        '(?:^|[ \t(“".,:;])(?:(?:RT|rt|MT|via):? )?@[A-Za-z0-9_]{1,30}',
    ]
)
# IGNORED matches within one line, and without one of these only at its start.
IGNORED_SIGNS = ("@", "©", "(c)", "(C)", "Copyright", "ights ")

# What HTML and chats put around a text. Unlike IGNORED, a match may span lines.
MARKUP = "(?m)" + "|".join(
    [
        r"(?i:<style[^<>]*>(?:[^<]|<!)*</style>)",
        r"(?i:<script[^<>]*>(?:[^<]|<[^s/]|<s[^c]|</[^s]|</s[^c])*</script>)",
        r"<!--(?:[^<]|<[^!]|<!\[)*?-->",
        r"<[!?][A-Za-z\[][^<>]*>",  # a doctype, Word's conditions, and Slack's <!here>
        r"</?[A-Za-z][A-Za-z0-9]{0,15}(?::[A-Za-z]+)?(?:\s[^<>=]*=[^<>]*|\s+nowrap|\s*/)?>",
        r"<[@#][!&]?[A-Z0-9]+(?:\|[^<>]*)?>(?: has (?:joined|left) the channel)?",  # Slack's ids
        r"<a?:\w+:[0-9]+>",  # Discord's own emoji
        r"(?:^|[ .,!?)])(?::[a-z0-9_+-]{2,40}:)+",  # :smile:
        r"^'@[A-Za-z0-9_]{1,30}",  # a handle, behind the apostrophe that our own tables add
    ]
)
MARKUP_SIGNS = ("<", ":", "'@")

# Applied to each token in turn, before it is folded.
REWRITES = [(LINE_END_HYPHEN, ""), ("İ|[Ii]\u0307", "i"), ("^(ن?م[یي]) ", "\\1\u200c")]
WITHOUT_DOTS = (r"(\p{Lu})\.", r"\1")
LANGUAGE_REWRITES = {"tr": [("I", "ı")], "fa": [("ي", "ی"), ("ك", "ک")]}
IGNORABLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")  # such as the soft hyphen


def fold(token: str) -> str:
    """Unicode's NFKC_Casefold, as in tensorflow-text: `Straße` and `STRASSE` are one form."""
    plain = unicodedata.normalize("NFKC", IGNORABLE.sub("", token))
    return unicodedata.normalize("NFKC", plain.casefold())
