"""The phrases with which authors in any field mark their aim, method, findings, limits and plans."""

import re


def cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_PAPER = r"(?:paper|work|study|article|research|trial|review|survey|analysis|investigation|project|report)"
_THIS_PAPER = rf"(?:this|the present(?:ed)?|the current|(?<=of )(?:current|present)|our) (?:[\w-]+,? ){{0,3}}?{_PAPER}"
_WE = r"\bwe (?:(?:\w+ly|also|then|first|further|here|now|thus|therefore|have|can|instead) ){0,2}"
_PASSIVE = r"\b(?:is|are|was|were|has been|have been) (?:\w+ly |also |then )?"

OWN_VOICE = cue(rf"\b(?:we|our|{_THIS_PAPER}|the (?:proposed|developed|presented))\b")
THIS_PAPER = cue(rf"\b{_THIS_PAPER}\b|^here,? we")

STATES_AIM = cue(
    rf"\b(?:aims?|objectives?|purposes?|goals?) of (?:{_THIS_PAPER}|the {_PAPER})\b.{{0,30}}\b(?:is|was|are|were)\b"
    r"|\b(?:our|^the) (?:(?:main|primary|overall|principal) )?(?:aim|objective|purpose|goal)s? (?:is|was|are|were) to"
    rf"|(?:{_WE}|\b(?:{_THIS_PAPER}|the {_PAPER}) )(?:aim(?:s|ed)?|seeks?|sought|set out|was designed) (?:to|at)\b"
)
_INQUIRE = r"(?:investigat|examin|explor|assess|evaluat|stud[yi]|analy[sz]|compar|test|address|ask|determin|focus)\w*"
INQUIRES = cue(rf"(?:{_WE}|\b{_THIS_PAPER} ){_INQUIRE}|{_WE}hypothesi[sz]ed?\b|^to {_INQUIRE} [^,]*$")
PROBLEM = cue(
    r"\b(?:challeng\w+|difficult\w*|(?<!many )(?<!solves )problem(?:s|atic)?|lack(?:s|ing)?"
    r"|unclear|unknown|little is known|not (?:\w+ )?known"
    r"|poorly|suffers?|fails?|limited|limits?|remains? (?:an? )?(?:open|unsolved|elusive|less)"
    r"|hinder\w*|bottleneck|expensive|costly|cannot|unable|gap|scarce"
    r"|controversial|uncertain|drawbacks?|shortcomings?|regardless"
    r"|inefficient|errors?|absence|no (?:\w+ )?stud(?:y|ies)|handful of|enormous|unstable|brittle"
    r"|over-?estimat\w+|not (?:always|yet|enough|feasible)|room for improvement|only feasible|overlook\w*|neglect\w*)\b"
)
COUNTS_FAULTS = cue(r"\b(?:several|two|three|many|some) (?:\w+ )?(?:challenges|weaknesses|problems|drawbacks)\b")
CONTRAST = cue(r"\b(?:however|but|yet|despite|although|while|unfortunately)\b")

_MAKE = (
    r"(?:propos|introduc|present|develop|design|describ|devis"
    r"|deriv|creat|formulat|construct|buil)(?:e|es|ed|s|d|ds|t)?\b"
)
PROPOSES = cue(
    rf"(?:{_WE}|\b(?:{_THIS_PAPER}|the {_PAPER}) (?:also )?){_MAKE}(?! (?:the "
    r"|our |\w+al )?(?:results|evidence|findings))"
    rf"|(?<!which )(?<!that ){_PASSIVE}(?:proposed|developed|introduced|devised)\b"
    r"|\bwe\b.{1,120} and (?:propose|introduce)\b"
    r"|\bour (?:main |key |primary )?contributions? (?:is|are)\b"
)
_USE = (
    r"(?:us|appl[yi]|employ|combin|train|adapt|extend|leverag|conduct|perform|carr[yi]|collect|measur|model|simulat"
    r"|recruit|enrol|assign|interview|survey|search|estimat|replac|modif[yi]|implement|utili[sz]|fine-tun)\w{0,3}\b"
)
USES = cue(
    rf"(?:{_WE}|\b{_THIS_PAPER} ){_USE}|\b(?:our|the proposed) (?:\w+ )?(?:method"
    r"|approach|algorithm|model|system|framework)"
    r" (?:\w+ )?(?:uses|builds|is based|combines|consists|relies|works)\b|\b(?:key|main|central) idea\b"
    rf"|{_PASSIVE}(?:presented|established|used|applied|employed|conducted"
    r"|performed|carried out|measured|modell?ed|simulated|investigated"
    r"|analy[sz]ed|evaluated|assessed|collected|examined|tested|compared|studied|determined|calculated)\b"
)
DESIGN = cue(
    r"\b(?:randomi[sz]ed|randomly (?:\w+ )?(?:assigned|allocated|divided)|(?:double|single)[- ]blind\w*|cross-?over"
    r"|placebo-controlled|cohort study|case-control|cross-sectional|(?:pro|retro)spective|meta-analysis|longitudinal"
    r"|systematic review|semi-structured|field (?:experiment|trial|study)"
    r"|were (?:enrolled|recruited|assigned|allocated))\b"
)
SAMPLE = cue(
    r"(?:\d|\b(?:ten|twelve|\w+teen|\w+ty(?:-\w+)?|hundred)) (?:[\w-]+ ){0,3}(?:patients"
    r"|participants|subjects|adults|women"
    r"|men|children|infants|students|volunteers|respondents|households|trials|schools|firms|mice|rats|sites)\b"
)
NOVEL = cue(r"\b(?:novel|a new|we call|called|named|dubbed|termed)\b")
MEANS = cue(r"\b(?:by \w+ing|based on|using|which|that \w+s|combin\w+|consist\w+|through|via)\b")
OPENS_WITH_PURPOSE = cue(r"^(?:in order )?to [^,]{5,120}, we\b")
PURPOSE = cue(
    r"^(?:in order )?(?:to|for) [^,]{5,160}(?=, we\b)"
    r"|(?:\b(?:to|for \w+ing|by \w+ing|which|thereby)|, (?:\w+ly )?\w+ing)(?: [\w-]+){1,5}"
)
PRESENTS_FIGURE = cue(
    r"^(?:in )?(?:fig(?:ure|\.)?|table) ?\d+\w?,? (?:we )?(?:show|present|compare|plot|report|depict|illustrate|give)"
    r"|\b(?:shown|presented|given|reported|plotted|summari[sz]ed) in (?:fig(?:ure|\.)?|table) ?\d+\w?\.$"
)
ADDS = cue(
    r"^(?:(?:we|our \w+|the \w+) |\w+, (?:we|our \w+) )(?:also|further)\b|^(?:additionally"
    r"|in addition|for [\w -]{3,40},)"
)
CONCLUDES = cue(r"^(?:consequently|overall|in (?:conclusion|summary)|we conclude|taken together)\b")
WEIGHS_UP = cue(
    r"\b(?:contradict\w*|contrary to|at odds with|(?:in)?consistent with|in (?:line|agreement|contrast) (?:with|to)"
    r"|(?:dis)?agrees? with|confirms?|corroborat\w+|(?:not|to) (?:replicate|reproduce)"
    r"|unlike(?! the original)|reconcil\w+)\b"
)
BUILDS_ON = cue(
    r"\b(?:buil[dt]\w* (?:up)?on|extends?|extension of|inspired by|adapt(?:s|ed)?|based on"
    r"|we (?:follow|adopt|combine))\b"
)
FAULTS = cue(
    r"\b(?:suffers?|fail(?:s|ed)?|cannot|unable|underperform\w*|worst|poorly|brittle|unstable|overestimat(?:es|ed)"
    r"|(?:relatively|more|too) (?:complicated|complex|costly|expensive)|not compatible|less \w+ than|limited to"
    r"|(?:can|but) only|but in (?:one|a single)|struggles?|susceptible)\b"
)

REPORTS = cue(
    rf"{_WE}(?:show(?:ed|n)?|find|found|demonstrated?|observed?|concluded?|prove|confirm(?:ed)?|discover(?:ed)?)\b"
    r"|\b(?:results?|findings?|experiments?|analys[ie]s|study|data"
    r"|evaluations?|simulations?|trial|tests)\b(?: [\w-]+){0,6}? "
    r"(?:show(?:s|ed|n)?|demonstrate[sd]?|indicate[sd]?|suggest(?:s|ed)?|reveal(?:s|ed)?|confirm(?:s|ed)?|found)\b"
    r"|\bit (?:is|was|can be|has been) (?:found|shown|concluded|observed|seen|demonstrated)\b"
    r"|^in (?:conclusion|summary)"
    r"|^this (?:suggests|shows|indicates|demonstrates|confirms) that"
    r"|\b(?:is|are|was|were) (?:found|shown) to\b|\b(?:is|are|was|were) found\.|\b(?:main|key) findings?\b"
    r"|\b(?:fig(?:ure|\.)?|table) ?\d+\w? (?:\w+ )?(?:shows?"
    r"|indicates?|reveals?|demonstrates?|confirms?|suggests?) that\b"
)
OUTCOME = cue(
    r"\b(?:outperform(?:s|ed|ing)?|underperform\w*|surpass\w*"
    r"|exceed(?:s|ed|ing)|beats?|achiev(?:es?|ed|ing)|attain(?:s|ed)"
    r"|(?<!to )(?:improv|reduc|increas|decreas|enhanc|boost|sav|lower|rais)(?:e|es|ed|s)?"
    r"|improving|gains|advantages? (?:of|over|as)|benefits?"
    r"|solves|succeeds|fail(?:s|ed)? to|satisfied|(?:is|are|was|were) able to|improvements?|reductions?|savings"
    r"|(?:leads?|led|leading) to|result(?:s|ed|ing) in|yield(?:s|ed)"
    r"|associated with|correlat(?:ed|es)|fell|rose|declined"
    r"|(?:no|not|did not) (?:\w+ ){0,2}(?:differ\w*|effects?|change[sd]?|benefit|impact)|superior"
    r"|(?:is|are|was|were|more|less|most|as|highly|not|proven"
    r"|proved) (?:effective|safe|feasible|well.tolerated)|inferior"
    r"|state.of.the.art|performs? (?:\w+ )?(?:well|poorly|better|worse|best)|reach(?:es|ed)|sets? a new|robustly)\b"
)
COMPARES = cue(
    r"\b(?:than|compared (?:to|with)|versus|vs|relative to|better|worse|best|higher|faster|greater|highest|lowest"
    r"|outperform\w*|significant(?:ly)?|substantial(?:ly)?|comparable"
    r"|competitive|worst|(?:much|far) (?:more|less|\w+er))\b"
)
QUANTITY = cue(
    r"\d ?(?:%|percent|per cent|times\b|[x×](?!\w)|-?fold|points?\b)"
    r"|\b\d+ (?:out )?of (?:the )?\d+|\bp ?[<=>]|\d\.\d|\d ?°"
    r"|\bfactor of\b|\b(?:twice|half|halved|doubled)\b"
)
HOPES = cue(
    r"\b(?:we (?:\w+ )?(?:hope|expect|believe|anticipate"
    r"|hypothesi[sz]ed?|speculate|conjecture|suspect|assume|want)|will"
    r"|would|expected to|promising|potential(?:ly)?|opportunit\w+"
    r"|should|must|needs? to|aims? (?:to|at)|goal|in order to)\b|^if\b"
    r"|\b(?:larger|more|additional) (?:data|sample)\w*\b.{0,40}\b(?:can|could)\b"
)

NAMES_LIMIT = cue(
    r"\b(?:limitations?|weakness(?:es)? (?:of|in) (?:this|our|the)"
    r"|drawbacks?|shortcomings?|caveats?|downsides?|disadvantages?)\b"
    rf"|\b(?:{_THIS_PAPER}|our \w+|the study) (?:is|was|are|were) (?:\w+ )?(?:limited|restricted|underpowered)"
)
ADMITS = cue(
    r"\bwe (?:\w+ )?(?:did not|do not|could not|cannot|were (?:not |un)able"
    r"|have not|only (?:\w+ )?(?:consider|evaluat|test|stud|us)\w*)"
    rf"|\b(?:{_THIS_PAPER}|our \w+) (?:\w+ )?(?:does not|did not|do not|cannot|only|may not|lacks?|fails?|requires?)\b"
    r"|^nor did we\b|\bwe (?:\w+ ){2,5}alone\b|\bsays? nothing about|\bshould not be (?:read|taken|interpreted)"
    r"|\brequires? a (?:very )?large\b|\b(?:may|might) not (?:hold|apply|transfer|extend)|\b(?:under|over)states?\b"
    rf"|\b(?:our|the) (?:model|simulations?|analysis|method) (?:\w+ )?(?:assumes?d?|ignore[sd]?"
    r"|neglects?|omits?|leaves out)\b"
    r"|\b(?:small|limited|modest) (?:sample|number of (?:patients|participants|subjects))|\bwith caution\b"
    r"|\bnot (?:be )?generali[sz]|\b(?:beyond|outside) the scope\b|\b(?:was|were|is|are) not (?:considered|taken into)"
)
SHORTFALL = cue(
    r"\b(?:(?<!will )not|no|only|cannot|unable|lack\w*|small"
    r"|short|limit\w+|bias\w*|restricted|cost\w*|expensive|slow\w*"
    r"|requires?|single|few|confound\w*|underpowered|difficult|assum\w+|relie[sd]|reliance)\b"
)
EMPTY_LIMIT = cue(
    r"\b(?:has|have|had|are|were|with|to) (?:\w+ ){0,3}(?:limitations"
    r"|weaknesses|shortcomings|caveats)(?: (?:to|of|in) \w+ \w+)?"
    r"(?: that .{0,40})?\.$|^(?:several|some|a few|a number of) (?:\w+ )?limitations|\bstrengths?\b"
    r"|\bonly (?:requires|needs)\b|\bthe only extra\b|\b(?:does|do) not (?:require|need|rely)\b"
    r"|\b(?:requires|needs) only\b"
    r"|\b(?:this|these|their|study) limitations?\b|\blimitations (?:\w+ ){0,4}remain\."
    r"|\b(?:overcom|address|avoid|mitigat|alleviat|despite|eliminat|remov|solv"
    r"|tackl)\w* (?:\w+ ){0,3}(?:limitation|drawback|shortcoming|weakness|disadvantage)"
)
PLANS = cue(
    r"\b(?:future|further|follow-up|additional|more|larger) (?:[\w-]+,? ){0,3}?"
    r"(?:work|research|stud(?:y|ies)|investigations?|trials?|directions?|exploration)s?\b"
    r"|\bin (?:the )?future,? (?:we|it would)"
    r"|\bin the future\b.{0,30}\battention\b|\battention\b.{0,30}\bin the future\b"
    r"|\bwe (?:plan|intend) to\b|\bnext steps?\b|\bopen (?:question|problem)s?\b"
    r"|\bremains? to be (?:\w+ed|seen|shown)\b"
    r"|\b(?:would|will) be (?:\w+ )?(?:interesting|worthwhile)|\bworth (?:explor|investigat)ing"
    r"|\b(?:interesting|promising|exciting|natural|important) (?:\w+ )?(?:direction|avenue|extension)"
)
LOOKS_AHEAD = cue(
    r"\b(?:future|should|could|will|would|may|might|needed|needs?|required|warranted|necessary|recommended|plan|intend"
    r"|leave|remains?|directions?|avenues?|next|open|worth|deserves?|merits?)\b"
)
EMPTY_PLAN = cue(
    r"\b(?:hope|inspire|encourage|facilitate|foster|spur|stimulate|basis for|foundation|pave|release|discuss)\w*"
)
BARE_PURPOSE = cue(
    r"^to (?:investigate|examine|explore|assess|evaluate|study|compare"
    r"|test|determine|describe|identify|estimate)\b(?!.*, (?:we|an?|the)\b)"
)
WE_DID = cue(r"^(?:[\w -]{1,40}, )?we\b")
DESCRIBES = cue(
    r"^(?:the|this) (?:[\w-]+ )?(?:model|method|approach|algorithm|system|framework|network|technique|tool)\b"
)
WE_ACTED = cue(  # with any verb but those of finding, aiming and hoping
    r"^(?:[\w -]{1,60}, )?we (?:\w+ly |also |then |have )?(?!\w+ly "
    r"|also |then |have |show|f[io]u?nd|demonstrat|observ|conclud"
    r"|aim|s[eo]\w+t |seek|set out|ask|hope|believe|expect|argue|suggest"
    r"|recommend|hypothesi|consider|discuss|outperform|achiev)\w+"
)
HAPPENED = cue(
    r"(?<!the )(?<!an )(?<!\ba )(?<!of )(?<!with )\b(?:(?<!-)\w{3,}ed"
    r"|was|were|had|fell|rose|grew|gave|lost|kept|took|made)\b"
)
PRESENT_TENSE = cue(r"\b(?:is|are|can|has|have|may|uses)\b")
SECONDARY = cue(r"\bsecondary (?:outcome|end ?point|measure|analys)|\bdata were (?:obtained|available)\b")
TESTING = cue(r"\bto (?:evaluate|test|compare|assess|validate|verify)\b")
WAS_DONE = cue(
    r"\b(?:was|were) (?:\w+ly )?\w+ed\b|\b(?:is|are) (?:investigated|analy[sz]ed|studied|examined|evaluated)\b"
)
