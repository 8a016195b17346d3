# What redaction hides. Patterns are RE2, so matching takes linear time whatever the text.
# <<part>> stands for an entry of `parts` or `names`, and <<name>> for a name that names.yaml takes for a secret's.

# How the name of a field ends when its value is of that kind, in any letter case.
names:
  phone: "(?:phone|mobile|\\btel|msisdn)(?:[_. -]?(?:no|num|number))?|手机号?码?|电话号?码?"
  card: "card[_. -]?(?:no|num|number)|(?:credit|bank|debit)[_. -]?card|卡号|银行卡"
  national_id: "id[_. -]?card(?:[_. -]?(?:no|num|number))?|national[_. -]?id|\\bssn|\
    passport[_. -]?(?:no|number)|身份证号?码?|证件号码?|护照号码?"

# A number that follows one of these, or is in a field so named, is an identifier or a measurement.
not_personal: "(?:order|trace|span|request|req|transaction|txn|trade|invoice|ticket|job|task|message|msg|event|\
  correlation|订单|流水|交易|工单|请求)(?:[_. -]?(?:id|no|num|number|sn)|编?号)?|bytes|size|length|offset|count|total|\
  memory|heap|rss|limit|usage|used|duration|latency|elapsed|took|nanos|_ns|timestamp|seq|sequence|version|baseline"

# Values that say something about a secret, and are none.
not_secret: [
  "true", "false", "null", "nil", "none", "undefined", "yes", "no", "ok", "empty", "missing", "required", "invalid",
  "incorrect", "expired", "revoked", "malformed", "unknown", "unauthorized", "forbidden", "denied", "failed", "error",
  "timeout", "eof", "valid", "enabled", "disabled", "redacted", "hidden", "filtered", "masked", "unset", "set", "on", "off",
]

# In source code, these stand where a value could.
types: [str, string, "&str", bytes, secretstr, optional, "optional[str]", any, text, varchar, char, bool, boolean, int, number]

# After `token: ` these begin the rest of an error message, as long as more words follow.
begins_sentence: [
  not, wrong, bad, cannot, can't, could, unable, unexpected, timed, connection, context, dial, rpc, permission, access,
  authentication, signature, token, secrets, the, a, an, is, was, has, must, too, get, post, read, open, status, http,
  i/o, x509, tls, oauth2, flag, option, argument, field, header, rejected,
]

parts:
  quote: '\\*["'']'
  # Between a name and its value: =, :, =>, ==, := or a full-width colon, after any closing quote or bracket.
  equals: '(?:<<quote>>)?\]?[ \t]*(?:=>|==|:=|=~|[=:：])[ \t]*'
  # A value in quotes, also as JSON inside a JSON string. One that was cut off runs to the end of its line.
  quoted: '(?:"((?:[^"\\\n]|\\.)*)|''((?:[^''\\\n]|\\.)*)|\\"((?:[^\\\n]|\\\\\\.|\\[^"])*)|\\{2,}"(.*?)(?:\\{2,}"|\n|$))'
  # A value without quotes runs to white space or to the next pair, less any closing punctuation.
  bare: '((?:[^\s"''\\{=:，。；…]|\{[^\s"''\\{}])\S*?)(?:(?:<<quote>>)?[)\]}]*[,;&|](?:<<quote>>)?[\w.-]+(?:<<quote>>)?[=:]|\\+n|[,;.)\]}"''\\]*(?:\s|$)|[，。；、）])'
  gap: '[ \t]+'
  # A string in source code, also inside a call that only wraps it: SecretStr("…"), []byte("…").
  literal: '(?:string\(\d+\) |(?:new )?(?:\[\])?(?:[\w.:]*[.:])?(?i:(?:secret)?(?:str|string|bytes?)|secret|\w*decode|from|new|some)!?\()?[bru@]?(?:"""([^"]+)"""|\x27{3}([^\x27]+)\x27{3}|`([^`\n]+)`|<<quoted>>)'
  # One that is known to end.
  string: '(?:"[^"\n]*"|''[^''\n]*'')'
  argument: '(?:<<quoted>>|([^\s"''-][^\s"'']*))'
  word: '([^\s"''`\\<>()\[\]{},;:=*|/.-](?:[^\s"''`\\<>()\[\]{},;=|]*[^\s"''`\\<>()\[\]{},;:=*|.?])?=*)'
  letter: '0-9\p{Latin}\p{Greek}\p{Cyrillic}\x{300}-\x{36f}'
  number: '([+(]?[A-Za-z]?\d[\d()-]*(?: \d{2,6}\b)*[Xx]?)'
  # Any but 10 and 127, which are in line after line and never public. With `ip_addresses: all`, it is any.
  first_octet: '(?:[02-9]\d{0,2}|1(?:[1-9]|[013-9]\d|2[0-689])?)'
  start: '(?:^|[^0-9A-Za-z])'
  end: '(?:$|[^0-9A-Za-z])'

# In order of precedence. The first group that took part in a match is hidden, or else the whole match.
# `check` names a function of checks.py, which must agree. With a <<name>>, `named` must agree too.
# `near` is a pattern that must match close to the value. It is also all that is looked for in the first pass over a
# text, which a pattern with a long middle would slow down.
rules:
  - kind: secret  # a private key, even one that is cut off
    pattern: '(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END [A-Z0-9 ]*-----|$)'
  - kind: secret  # one line of a key, as PEM, OpenSSH and MIME wrap it: log shippers make each a record of its own
    pattern: '(?m)(?:^|[ \t])([A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6}){0,2})\r?$'
    check: random_base64
  - kind: secret  # its last line, which is shorter
    pattern: '(?m)(?:^|[ \t])([A-Za-z0-9+/]{2,74}={1,2})\r?$'
    near: '(?m)=\r?$'
    check: end_of_key
  - kind: secret
    pattern: '(?m)(?:^[ \t]*|\d(?:Z|\]:?) +|std(?:out|err) F | \| +|(?:INFO|DEBUG|WARN|WARNING|ERROR)\]?:? +)([A-Za-z0-9+/]{8,74})\r?$'
    check: end_of_key
  - kind: secret  # the password in a URL or connection string, which may itself hold @ or /
    pattern: '://[^\s:/@"'']*(?::([^\s/"]+|[^\s/@"]*[^\s/@"\d][^\s/@"]*/[^\s@":]*)|@[\w.-]+:([^\s/",]+))@[\w\[(/*]'
    check: url_password
  - kind: secret  # a token as the user of a URL
    pattern: '://([\w-]{20,})@'
  - kind: secret
    pattern: '\b(?:rediss?|nats)://([^\s:/@"]+)@'
    check: mixed
  - kind: secret  # the connection strings of Go's MySQL driver
    pattern: '(?:^|[\s"''=(])[\w.-]+:([^\s"]+?)@(?:tcp|unix)\('
    near: '@(?:tcp|unix)\('
  - kind: secret
    pattern: '(?:jdbc:oracle:\w+:|\b(?:sqlplus|sqlldr|rman target|(?:exp|imp)dp|(?i:conn(?:ect)?)) (?:-\w+ )*(?:userid=)?)\w+/([^\s@/]+)(?:@| as )'
  - kind: secret  # Oracle's short form
    pattern: '(?:^|[\s"''=])\w+/([^\s:/@"'']+)@(?://)?[\w.-]+:\d+[/:]'
    near: '/[^\s/@]+@[\w/]'
    check: chosen
  - kind: secret  # a login before a host, with no scheme
    pattern: '(?:^|[\s"''=])[\w.-]+:([^\s:/@"'']{6,})@[a-z][\w.-]*(?::\d|/|\s|$)'
    near: ':[^\s:@]+@[a-z]'
    check: not_a_word
  - kind: secret  # a login as one word
    pattern: '(?:login attempt \[\w+/|(?:(?i:credentials|creds):? |[a-z]\]:\d{2,5} |(?:(?:btoa|b64encode)\(b?|echo -n )["''])[\w.@-]+:)<<word>>'
    check: chosen
  - kind: secret  # a line of .pgpass
    pattern: '(?m)(?:^|[\s"''])[\w.*/-]+:(?:\d{4,5}|\*):(?:[A-Za-z_][\w-]*|\*):[A-Za-z_][\w.@-]*:([^\s"'']+)'
    check: credential
  - kind: secret
    pattern: '\bBasic ([A-Za-z0-9+/]{12,}=*)'
    check: made_up
  - kind: secret
    pattern: '(?i)authorization<<equals>>\[?(?:<<quote>>)?(?:(?:digest|oauth|hawk|aws4-hmac-sha256) +([^\r\n]+)|(?:bearer|basic|token|apikey|negotiate|ntlm|splunk|bot|sso-key) +([^\s"''\\,;\]}]+))'
    check: credential
  - kind: secret  # under any other scheme
    pattern: '(?i)authorization<<equals>>\[?(?:<<quote>>)?(?-i:[A-Z])[a-z-]+ <<word>>'
    check: mixed
  - kind: secret
    pattern: '(?i)\bbearer,? +([\w.~+/-]{8,}=*)'
    check: not_a_word
  - kind: secret  # every pair of a cookie header
    pattern: '(?i)(?:cookies?<<equals>>|\bcurl [^\n|;&]*?-b )\[?(?:<<quote>>)?([\w.$%-]+=(?:"[^"\s]*"|[^\s;"''\\]*)(?:; ?[\w.$%-]+(?:=(?:"[^"\s]*"|[^\s;"''\\]*))?)*)'
  - kind: secret  # a cookie without its header, and in a cookie jar
    pattern: '\w=([^\s;"''=]{8,}=*); ?(?i:(?:path=/\S*; ?)?(?:httponly|secure;|samesite=))|\t(?:TRUE|FALSE)\t\d+\t\S+\t(\S+)'
    near: '; ?(?i:httponly|secure;|samesite=)|\t(?:TRUE|FALSE)\t'
  - kind: secret  # JWT
    pattern: 'eyJ[\w-]{8,}\.[\w-]{2,}(?:\.[\w-]*)*[\w-]'
  - kind: secret  # AWS's secret key after its id, and Laravel's key
    pattern: '(?:AKIA|ASIA)[0-9A-Z]{16}\W{1,4}([A-Za-z0-9+/]{40,}=*)|\bbase64:([A-Za-z0-9+/]{43}=)'
  - kind: secret  # tokens that their issuers mark with a prefix
    pattern: "<<start>>((?:AKIA|ASIA)[0-9A-Z]{16}|(?:LTAI|AKID)[0-9A-Za-z]{12,}|AIza[\\w-]{30,}|ya29\\.[\\w-]{20,}|\
      (?:gh[pousr]|github_pat|npm|hf|glsa|glc|whsec|dop_v1|shpat|[sr]k_(?:live|test))_\\w{16,}|\
      (?:glpat|xox[abeprs]|xapp|sk-(?:ant|proj|live|test))-[\\w-]{10,}|sk-[0-9A-Za-z]{20,}|pypi-AgE[\\w-]{20,}|\
      (?:sntry[su]|lin_api|dckr_pat|gsk|r8|shp(?:ss|ca|pa)|figd|sbp|do[or]_v1|rubygems|ops)_[\\w-]{24,}|dapi[0-9a-f]{32}|\
      (?:gl(?:rt|dt|ptt|cbt)|tskey|GOCSPX|xai|pplx|PMAK|NRAK|nvapi|sq0(?:atp|csp)|pul|sk-(?:or|svcacct|admin)|AGE-SECRET-KEY)-[\\w-]{20,}|\
      ATATT[\\w=-]{30,}|key-[0-9a-f]{32}|(?:bot)?\\d{8,10}:AA[\\w-]{30,}|\\w{14}\\.atlasv1\\.[\\w-]{30,}|dp\\.(?:pt|st|sa)\\.[\\w.-]{30,}|\
      hv[sb]\\.[\\w-]{20,}|SG\\.[\\w-]{16,}\\.[\\w-]{16,})"
  - kind: secret  # password hashes
    pattern: '\$(?:2[aby]|argon2(?:id|i|d)|scrypt|pbkdf2[\w-]*|apr1|[156y])\$[\w./$=,+]{20,}|(?:pbkdf2[_:]sha\d+|SCRAM-SHA-\d+|\$[PH])[$:][\w./$=:+]{20,}|\{S?(?:SHA\d*|MD5)\}[\w+/]{16,}=*|["'' ](md5[0-9a-f]{32}|\*[0-9A-F]{40})'
  - kind: secret  # chat webhooks, whose address is the credential
    pattern: '(?:hooks\.slack\.com/(?:services|workflows|triggers)|/open-apis/bot/v2/hook|discord(?:app)?\.com/api/webhooks|webhook\.office\.com/webhookb2|hooks\.zapier\.com/hooks/catch|hc-ping\.com|pagerduty\.com/integration|(?:infura\.io|alchemy\.com)/v\d)/([\w/@-]+)'
  - kind: secret
    pattern: '(?i)/(?:(?:web)?hooks?|token|api[-_]?key)/([\w-]{20,})'
    check: random
  - kind: secret  # signed URLs and keys in a query string
    pattern: '(?i)[?&](?:sig|sign|(?:x-(?:amz|goog|oss)-)?signature|key|auth|code|ticket)=([^\s&"''\\#]{12,})'
  - kind: secret  # fields of OAuth, SAML, Kubernetes, cookies and vendors whose names do not say what they hold
    pattern: '(?i)\b(?:code_verifier|client_assertion|samlresponse|dockerconfigjson|connect\.sid|remember[_-]me|x-honeycomb-team|encrypt|keymaterial|community(?: string)?)(?:<<equals>>|>)(?:<<quote>>)?([\w.%+/:-]+=*)|::add-mask::(\S+)|[|\x01]554=([^|\x01]+)'
    check: chosen
  - kind: secret  # the private parts of a JSON web key
    pattern: '"(?:[kdpq]|d[pq]|qi)\\*": ?\\*"([\w-]{16,})'
    near: '"(?:kty|[nexy]|d[pq]?|qi?)\\*": ?\\*"[\w-]'
    check: random
  - kind: secret  # the login in a Docker config
    pattern: '"auth\\*": ?\\*"([\w+/]{8,}=*)'
  - kind: secret  # a name and its value as two fields: environment variables, span attributes, XML attributes
    pattern: '(?i)(?:name|key|field)<<equals>>(?:<<quote>>)?<<name>>(?:<<quote>>)?(?:,|\s|\\+n)+(?:"?(?:type|id|class|domain|enabled)"?[:=] ?(?:"[^"\n]*"|\w+),?\s*)*(?:<<quote>>)?(?:(?:parameter|rejected)?value|content)<<equals>>(?:\{\s*<<quote>>stringValue<<equals>>)?(?:<<quoted>>|<<bare>>)'
  - kind: secret
    pattern: '(?i)\bvalue<<equals>><<quoted>><<quote>>?[,\s]+<<quote>>?(?:name|key)<<equals>><<quote>><<name>><<quote>>\s*(?:/?>|\})'
  - kind: secret
    pattern: '(?i)(?:<(?:[\w-]*name|key)><<name>></[\w-]+>\s*<(?:[\w-]*value|string)|(?:name|key)="<<name>>"[^<>]*)>(?:\s*<value>)?([^<\s][^<]*)</'
  - kind: secret
    pattern: '(?i)(?:--(?:name|secret-id|key)[ =]|secrets? set )["'']?[\w./-]*?<<name>>["'']?[ \t][^\n]*?(?:--value|--body|--secret-string|-b)[ =]<<argument>>'
  - kind: secret  # a value whose type says that it is one
    pattern: '(?i)type<<equals>><<quote>>(?:SecureString|password)<<quote>>,\s*<<quote>>value<<equals>><<quoted>>'
  - kind: secret  # a field of a multipart form, and a block that declares a variable
    pattern: 'name="<<name>>"(?:\r?\n){2}([^\r\n]+)'
  - kind: secret
    pattern: '"<<name>>":? *\{[^{}]*?\b(?:default|value)<<equals>><<quoted>>'
  - kind: secret  # JSON in a CSV cell
    pattern: '""<<name>>"": ?""([^"]+)'
  - kind: secret  # a value on the next line, or after a YAML tag or anchor
    pattern: '<<name>>"?:(?: (?:!!?|&)[a-z]\w* |[ \t]*\r?\n[ \t]+)["'']?<<word>>["'']?,?\r?(?m:$)'
    near: '(?m):(?: [!&]|[ \t]*\r?\n)'
    check: chosen
  - kind: secret  # several words
    pattern: '(?im)(?:passphrase|mnemonic|(?:seed|recovery) phrase)[:=] ?((?:[a-z0-9]+ ){3,23}[a-z0-9]+)\r?$'
    check: passphrase
  - kind: secret  # a numbered one
    pattern: '\b<<name>> #?\d{1,2}: +(\S+)'
  - kind: secret  # a YAML block
    pattern: '<<name>>: *[|>][+-]?[ \t]*\r?\n[ \t]+(\S[^\n]*(?:\n[ \t]+[^\s:#-][^\s:]*\r?(?m:$))*)'
  - kind: secret  # a declaration with a type
    pattern: '<<name>>(?:\??: *&?(?:''static )?[\w.]+(?:[\[<][\w.,| ]+[\]>])?\??(?: *\| *\w+)*| (?i:(?:as )?string)|\[\w*\]| \{ get; set; \}) *:?= *(?:Field\((?:default=)?)?<<literal>>'
  - kind: secret  # a default for a setting that is not there
    pattern: '<<name>>(?:<<quote>>)?[\])]? *(?:\|\|=?|\?\?=?|\?:|\bor\b|\{|\| *default\(?|\.(?:orElse|unwrap_or|getOrElse)\() *<<literal>>'
  - kind: secret
    pattern: '\$\{<<name>>(?::[-=]?|=)([^\s}?$][^}\n]*)\}'
  - kind: secret  # a name and its value as the arguments of a call, or as a pair
    pattern: '[(\[{] *(?:\w+, *)?(?:b?<<quote>>#?|:)<<name>>(?:<<quote>>)?(?:, *(?:(?:default|fallback|defaultValue) ?[=:] ?)?| to )<<literal>>(?:<<quote>>)?(?:[)\]}]|, *[\w"'']+[^,\n]*\)| [)\]}])'
    check: not_a_name
  - kind: secret
    pattern: '<<quote>><<name>><<quote>>,? *<<quoted>>'
    check: made_up
  - kind: secret  # a login as two arguments
    pattern: '(?i)(?:auth(?:entication|enticate)?|credentials?|login|userpassword|bind(?:_s)?|Provider|AuthenticationToken|\.basic|pw_set|WiFi\.begin)(?: ?[=:] ?)?[(\[](?:[^(),\n]+, *)??(?:<<string>>|\w+), *(?:Some\()?<<quoted>><<quote>>?(?:\.toCharArray\(\))?(?:, *<<string>>)?[)\]]'
    check: not_a_name
  - kind: secret
    pattern: 'getConnection\((?:[^(),\n]+, *){1,2}<<quoted>><<quote>>?\)'
  - kind: secret  # a driver's host, user and password, in that order
    pattern: '(?i)(?:mysqli|PDO|__construct|p?connect(?:ion)?|DataSource|ftp|ssh\w*)\((?:<<string>>|[$\w.]+), *(?:\d+, *)?(?:<<string>>|[$\w.]+), *<<quoted>>'
    check: not_a_name
  - kind: secret  # a key as a cipher's argument
    pattern: '(?:(?:SecretKeySpec|Fernet|hmac\.new|AES\.new|hmacShaKeyFor|HMAC\d{3}|SymmetricSecurityKey|bcrypt\.hash\w*|\bcrypt)\((?:[\w.]+\()?|(?i:(?:pgp_sym|aes)_(?:en|de)crypt\([^(),\n]+, *|pragma key ?= ?)|createHmac\(<<string>>, *|signWith\([\w.]+, *|ConvertTo-SecureString (?:-String )?)b?<<quoted>>'
  - kind: secret  # Java's APIs take a password as characters, and its comparisons put the constant first
    pattern: '"([^"\n]+)"\.(?:toCharArray\(\)|equals\(\w*(?i:password|secret|token)\))'
    near: '"\.(?:toCharArray|equals)'
    check: chosen
  - kind: secret  # a setter
    pattern: '<<name>>\( *<<literal>><<quote>>?(?:\.\w+\(\))?\)'
    check: set_here
  - kind: secret
    pattern: '\bjwt\.(?:sign|verify|encode|decode)\((?:\{[^}\n]*\}|\w+), *<<quoted>>'
  - kind: secret  # a variable that is all of its line, whose value may hold spaces
    pattern: '(?m)\b[A-Z_]*_PASS(?:WORD|PHRASE)(?:_PROD)?=([^\s"''=*$]+(?: [^\s"''=(\[-][^\s"''=]*){1,7})\r?$'
  - kind: secret  # a row with a secret's column. Which value is that column's cannot be told without parsing
    pattern: '(?i)insert into \S+ ?\([^()]*(?:passw|pwd|secret|token|api_?key)[^()]*\) values ?\([^''\n]*''([^\n]*)\x27'
  - kind: secret  # a link that logs someone in
    pattern: '(?i)/(?:(?:re)?set[-_]?password|password[-_/]?reset|(?:verify|confirm)[-_]?email|magic[-_]?link|invit(?:e|ation)s?)/([\w.=-]{12,})'
    check: made_up
  - kind: secret  # in a connection string, a value may hold spaces
    pattern: '=[^;\n=]*; ?<<name>>=([^;\n"''=]+ [^;\n"''=]+)(?:;|$)'
  - kind: secret
    pattern: '<<name>>(?:<<equals>>| *(?:\?=|<-) *)(?:\[?<<literal>>|<<bare>>)'
  - kind: secret  # XML
    pattern: '<<name>>(?: [^<>]*)?><!\[CDATA\[(.+?)\]\]>'
    near: 'CDATA'
  - kind: secret
    pattern: '<(?:\w+:)?<<name>>(?: [^<>]*)?>([^<]+)</'
  - kind: secret  # a row of a table
    pattern: '(?m)^\| *`?<<name>>`? *\| *`?([^\s|`]+)`? *\|'
    check: made_up
  - kind: secret  # command lines, also as a JSON or YAML list
    pattern: '(?:^|[\s"''])--?<<name>>(?:<<gap>>|["''], ?["'']|["'']?\r?\n *- +)<<argument>>'
  - kind: secret  # settings that are written without a sign between name and value
    pattern: '(?m)(?:\b(?:ENV|ARG|(?i:setenv|set|setx)(?: -\w+)?|define|proxy_set_header|fastcgi_param)<<gap>>|^[ \t]*)<<name>><<gap>><<argument>><<quote>>?;?[ \t]*(?:\r?$|#|//)'
    check: setting
  - kind: secret
    pattern: '(?i)\b(?:requirepass|masterauth|auth-pass \S+|insecure-password|login \S+ password|rootpw|bindpw|snmp-server community|r[ow]community6?|(?:enable|username \S+(?: privilege \d+)?) (?:secret|password)(?: \d)?|pre-shared-key|isakmp key|key-string(?: \d)?|(?:tacacs|radius)-server (?:host \S+ )?key(?: \d)?)"?<<gap>><<argument>>'
    check: directive
  - kind: secret
    pattern: '(?:^|[\s"''])<<name>><<gap>><<argument>>'
    check: compound_name
  - kind: secret  # Redis's commands
    pattern: '(?:"(?i:auth)" (?:"[^"\n]*" )?"([^"\n]+)"|\b(?i:acl setuser|user) \S+ (?:[^\n]*? )??>([^\s=>][^\s]+))'
    check: credential
  - kind: secret
    pattern: '(?m)\b(?:AUTH (?:\S+ )?|PASS |LOGIN \S+ )(\S+)(?:\r?$| SETNAME)'
    check: not_a_word
  - kind: secret  # programs that take a login or a password after a short flag, or after none
    pattern: '\b(?:(?:curl|wget|http|etcdctl)[ \t][^\n]*?(?:-[uUa]|--(?:proxy-)?user|--cert)[ \t=]*|stats auth |-pass(?:in|out)? )["'']?[^\s:]+:([^\s"'']+)'
    check: credential
  - kind: secret
    pattern: '\b(?:mysql|mariadb)[\w-]*<<gap>>(?:[^\n]*?<<gap>>)??-p(?:<<quoted>>|([^\s"'']+))'
    check: credential
  - kind: secret
    pattern: '\b(?:(?:redis|valkey|keydb)-(?:cli|benchmark)<<gap>>(?:[^\n]*?<<gap>>)??-a|(?:sshpass|(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell|rabbitmqadmin|beeline|unlock-keychain)<<gap>>(?:[^\n|;&]*?<<gap>>)??-p|(?:sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool|security import)<<gap>>(?:[^\n|;&]*?<<gap>>)??-P|snmp(?:walk|get|bulkwalk)<<gap>>(?:[^\n]*?<<gap>>)??-[cAX]|ssh-keygen<<gap>>(?:[^\n]*?<<gap>>)??-[NP]|(?:openssl (?:enc|aes\S*)|nuget push)<<gap>>(?:[^\n]*?<<gap>>)??-k|(?:useradd|7z|(?:un)?rar)<<gap>>(?:[^\n]*?<<gap>>)??-h?p|ldap[a-z]+<<gap>>(?:[^\n]*?<<gap>>)??-w)[ \t=]*<<argument>>'
    check: credential
  - kind: secret  # any program, right after the user
    pattern: '\s(?:-[uU]|--user(?:name)?|/r?u)[ \t=:]\S+[ \t](?:-[pP]|/r?p)[ \t:]["'']?([^\s"'']+)'
    check: mixed
  - kind: secret
    pattern: '\b(?:rabbitmqctl (?:add_user|change_password|authenticate_user) \S+|htpasswd -\w*b\w* (?:[^\s]*[/.]\S* )?\S+|vault (?:login|operator unseal)|mc (?:alias set \S+|admin user add) \S+ \S+|cargo login|setapikey|user-secrets set \S+|db2 connect to \S+ user \S+ using|(?:kinit \S+|sudo -S[^\n<]*|password-stdin) <<<|mysqladmin [^\n]*?password|net user \S+|net use [^\n]*?/user:\S+) <<argument>>'
    check: credential
  - kind: secret
    pattern: '\b(?:(?:smbclient|rpcclient) [^\n]*?-U ?["'']?[^\s%]+%|lftp [^\n]*?-u ["'']?[^\s,]+,)([^\s"'']+)'
  - kind: secret
    pattern: '\b(?:echo|printf) (?:-n )?["'']?([^\s"''|]+)["'']? *\| *(?:sudo )?(?:chpasswd|passwd|kinit|-S |[^\n|]*(?:--password-stdin|--with-token|secrets? (?:create|set|put)))'
    check: credential
  - kind: secret  # SQL
    pattern: '(?i)(?:identified (?:with \S+ )?by|password(?: for \S+ =| as)?)[ (]+(?-i:[EN])?<<quoted>>'
    check: credential
  - kind: secret
    pattern: '(?i)\b(?:user|to) \S+ identified by <<word>>;'
  - kind: secret  # at the end of a sentence that announces it
    pattern: '(?m)(?i:(?:password|passphrase|api key) (?:(?:is |was )?(?:generated|created|issued) )?(?:for|of|to) [^\n=]*?(?:: | is )|(?:token|secret) for [^\n=:]*? is )([^\s"'']+)\r?$'
    near: '(?i)password|passphrase|api key|token|secret'
    check: announced
  - kind: secret  # in a sentence
    pattern: '(?i)(?:password|passwd|passphrase|(?:api|access|secret|license|recovery) key|token|secret|credentials)(?: for (?:user )?\S+)?(?: (?:has been |was |is )?(?:reset|set|changed|rotated):?)? (?:(?:is|was|to|is now):? )?["'']?([!#-&(-~]{5,}?)[,;.)"''\\]*(?:$|[^!-~]|"[,}])'
    check: not_a_word
  - kind: secret
    pattern: '(?:密码|口令|密钥|秘钥|令牌|验证码|パスワード)(?:(?:已?(?:修改|重置|设置|改))?[是为成は][:： ]*| *)["''“「]?([0-9A-Za-z!@#$%][!#-&(-~]{3,}?)[,;.)"'']*(?:$|[^!#-&(-~])'
    check: credential
  - kind: secret
    pattern: '(?i)\b(?:(?:one[- ]time|verification|security|login|reset|[2m]fa|sms|otp|recovery|backup)[ _-]?(?:code|password)|your code is|otp|pin)(?: is)?(?:<<equals>>| )(?:<<quote>>)?(\d{4,10})\b'
  - kind: secret  # after a label in markup, in a complaint about the value, or as the new value in a plan
    pattern: '<<name>>(?:(?:\*+:|:\*+|:</\w+>) +`?|'': rejected value \[| += <<string>> -> ")<<word>>'
    near: '\*:|:\*|:</|rejected value| -> "'
    check: chosen
  - kind: secret  # after a label of several words
    pattern: '(?i)\b(?:(?:api|session) key(?: provided)?|(?:auth|recovery) codes?|password \([^()\n]*\)) ?[:=] <<word>>'
    check: chosen
  - kind: secret  # a password in quotes, in any other syntax
    pattern: '(?i)\b(?:password|passphrase|pwd)(?:[ \t!=:,<>(\[{]|\([^()\n]*\))+["''`]<<word>>["''`]'
    check: chosen
  - kind: email
    pattern: '[<<letter>>][<<letter>>_.+-]*@(?:[<<letter>>-]+\.)+(?:[A-Za-z]{2,}\b|\p{Cyrillic}{2,})'
    near: '@[^\s@]+\.'
    check: mailbox
  - kind: national_id
    pattern: '(?i)(?:<<national_id>>)(?:<<equals>>|[是为 ]*)(?:<<quote>>)?<<number>>'
    check: long_number
  - kind: card
    pattern: '(?i)(?:<<card>>)(?:<<equals>>|[是为 ]*)(?:<<quote>>)?<<number>>'
    check: long_number
  - kind: phone
    pattern: '(?i)(?:<<phone>>)(?:<<equals>>|[是为 ]*)(?:<<quote>>)?<<number>>'
    check: long_number
  - kind: national_id
    pattern: '<<start>>([1-9]\d{5}(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d{4}[\dXx])<<end>>'
    check: chinese_id
  - kind: national_id  # United States
    pattern: '<<start>>([0-8]\d\d-\d\d-\d{4})<<end>>'
    check: stands_alone
  - kind: card
    pattern: '<<start>>([2-6]\d{13,18}|[2-6]\d{3}(?:[ -]\d{4}){3}|3\d{3}[ -]\d{6}[ -]\d{4,5})<<end>>'
    check: card
  - kind: card
    pattern: '<<start>>(62\d\d(?:[ -]\d{4}){3}[ -]\d{3})<<end>>'
    check: card
  - kind: card  # a bank account
    pattern: '\b([A-Z]{2}\d\d(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{4}){3,7}(?: \d{1,3})?))\b'
    check: iban
  - kind: phone  # Chinese mobile and fixed lines, international, North American
    pattern: "<<start>>((?:(?:\\+|00)?86[ -]?)?1[3-9]\\d(?:\\d{8}|[ -]\\d{4}[ -]\\d{4})|0[1-9]\\d{1,2}-[2-9]\\d{6,7}|\
      \\+[1-9]\\d{9,14}|\\+[1-9]\\d{0,2}[ -](?:\\(\\d{1,4}\\) ?|\\d{1,5}[ -]?)\\d{2,4}(?:[ -]?\\d{2,4}){1,3}|\
      \\([2-9]\\d\\d\\) ?\\d{3}[ -]\\d{4}|[2-9]\\d\\d-\\d{3}-\\d{4}|[2-9]\\d\\d\\.\\d{3}\\.\\d{4})<<end>>"
    check: phone
  - kind: ip
    pattern: '(?:^|[^0-9A-Za-z.])(<<first_octet>>(?:\.\d{1,3}){3})(?:$|[^0-9A-Za-z.]|\.(?:$|\D))'
    check: address
  - kind: ip
    pattern: '(?i)<<start>>([23f][0-9a-f]{3}:[0-9a-f:]*:[0-9a-f]{1,4})<<end>>'
    check: address
