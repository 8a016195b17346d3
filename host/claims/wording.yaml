# What a sentence says that a figure did. Each entry is the alternatives of one regular expression.

up:
  - '\b(?:r[io]se[ns]?|rising|gr[eo]w[ns]?|growing|(?:increas|surg|spik|climb|jump)(?:e[ds]?|s|ing)|higher|went up)\b'
  - '上升|升高|升至|升到|增加|增长|增至|增多|激增|飙升|变慢'

down:
  - '\b(?:fell|fall(?:s|en|ing)|dropp(?:ed|ing)|(?:decreas|declin|improv)(?:e[ds]?|ing)|shrank|lower|went down)\b'
  - '下降|降低|降至|降到|减少|减至|骤降|变快'

calm:
  - '\b(?:is|are|was|were|looks?|looked|stay(?:s|ed)?|remain(?:s|ed)?) (?:normal|healthy|fine|flat|stable|steady|unchanged|unaffected)\b'
  - '(?:\bnot|n''t|\bnever|\bno) (?:\w+ )?(?:rise|rose|risen|gr[eo]wn?|increased?|changed?|saturated|affected)\b'
  - '\b(?:has|had|shows?|showed|logged|saw) no (?:new )?(?:errors|failures|restarts)\b'
  - '(?<![不非于比复])正常(?=[。，；,.;]|$)|[无没]有?(?:异常|变化)|(?:未|没有?)(?:上升|升高|增加)'

negation:
  - '\b(?:no|not|never|nor|neither|without)\b|n''t|[未没无不]'
