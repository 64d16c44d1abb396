package property

import "strings"

// suspicion is how strongly a value's surroundings say that it is a credential. More hides more.
type suspicion int

const (
	// unsuspected values are shown, but for the credentials that their text holds.
	unsuspected suspicion = 0
	// hinted values are hidden if they look generated.
	hinted suspicion = 1
	// named values are hidden unless they are settings, numbers or references.
	named suspicion = 2
	// password values are named ones that a person may have chosen, so they may be words or numbers.
	password suspicion = 3
	// certain values are hidden whatever they are.
	certain suspicion = 4
)

// role is what a word means in a key.
type role uint8

const (
	otherWord role = iota
	passwordWord
	credentialWord
	// hintWord may name a credential, or a setting or a name.
	hintWord
	// keyWord names a credential only after the right word: privateKey, but not partitionKey.
	keyWord
	// formWord says how a value is written, and leaves the meaning to the words before: secretString.
	formWord
	// aboutWord describes or points to something and does not hold it: secretName, tokenTtl.
	aboutWord
)

var roles = func() map[string]role {
	all := map[string]role{}
	for meaning, words := range map[role]string{
		passwordWord: "password passwords passwd passphrase pwd pass pw passcode requirepass masterauth",
		credentialWord: `secret token credential credentials creds authorization auth kubeconfig kubeconfigs apikey
			apikeys privatekey secretkey accesskey accountkey secretaccesskey connectionstring plaintext psk
			dockerconfigjson dockercfg htpasswd`,
		hintWord: `secrets tokens pat sas bearer jwt cookie salt pepper hmac seed otp totp keytab sensitive session
			sessionid jsessionid phpsessid`,
		keyWord: "key keys",
		formWord: `value values data string strings str text content contents base b pem pkcs openssh raw json
			binary hash hashed wo encrypted encoded material header blob bytes result v`,
		aboutWord: `name names id ids uid arn arns ref refs reference references selector source from path paths file
			filename dir uri url urls endpoint host hostname server address port version versions type types kind
			mode method scheme format algorithm length size count limit ttl timeout duration lifetime validity age
			days seconds expiry expiration expires date time at policy status state stage stages enabled required
			user username login email account role region location namespace project scope scopes audience issuer
			provider prefix suffix description label labels tags annotations fingerprint thumbprint checksum sha md
			digest etag store manager class engine field pattern regex characters special realm`,
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] = meaning
		}
	}
	return all
}()

var (
	credentialKeyKinds = setOf(`private priv api access account master primary secondary shared preshared signing
		encryption license licence client ssh secret auth app application admin subscription instrumentation storage
		session deploy tls hmac service integration readonly write function webhook customer wallet`)
	ordinaryKeyKinds = setOf(`public pub partition hash range sort row tag label object s kms host foreign cache
		idempotency topology ref authorized state bucket metadata crypto index deposed`)
	// A word that makes what follows it a name or a setting: imagePullSecret, nextToken, manageMasterPassword.
	ordinaryAfter = setOf(`pull existing next page continuation pagination idempotency creation change lock sync
		external sealed public checksum tls ca cert`)
	ordinaryPasses = setOf("proxy first second render ssl by")
	// credentialPhrases name a credential although neither of their words does.
	credentialPhrases = map[[2]string]bool{
		{"activation", "code"}: true,
		{"honeycomb", "team"}:  true, // The header that holds Honeycomb's API key.
		{"origin", "verify"}:   true, // The header by which an origin knows its CDN.
	}
)

// keyWords holds the last words of a key. A key of more words than this is a sentence.
type keyWords struct {
	words [10]string
	count int
}

// splitKey divides a key at its punctuation, digits and capitals, and drops all but the letters.
func splitKey(key string) (k keyWords) {
	const longestKey = 96
	key = key[max(0, len(key)-longestKey):]
	lowered := strings.ToLower(key)
	if len(lowered) != len(key) {
		lowered = key
	}
	for at := 0; at < len(key); {
		end := skipWhile(key, at, isUpper)
		if end-at > 1 && isLower(byteAt(key, end)) && key[end] != 's' {
			end-- // The last capital of DBPassword begins the next word.
		} else {
			end = skipWhile(key, end, isLower)
		}
		if end > at {
			k.words[k.count%len(k.words)] = lowered[at:end]
			k.count++
		}
		at = max(end, at+1)
	}
	return k
}

// fromEnd returns the last word for 0, and "" before the first.
func (k *keyWords) fromEnd(back int) string {
	if back >= min(k.count, len(k.words)) {
		return ""
	}
	return k.words[(k.count-1-back)%len(k.words)]
}

func roleOf(word string) role {
	meaning, known := roles[word]
	switch {
	case known:
		return meaning
	case strings.HasSuffix(word, "password"), strings.HasSuffix(word, "passwd"):
		return passwordWord // PGPASSWORD
	case strings.HasSuffix(word, "token"), strings.HasSuffix(word, "secret"), strings.HasSuffix(word, "apikey"):
		return credentialWord
	default:
		return otherWord
	}
}

// suspect judges a key that stands in a dictionary which is itself under some suspicion.
func suspect(key string, around suspicion) suspicion {
	if around == certain {
		return certain
	}
	k := splitKey(key)
	last, meaning := 0, roleOf(k.fromEnd(0))
	for meaning == formWord {
		last++
		meaning = roleOf(k.fromEnd(last))
	}
	word, previous := k.fromEnd(last), k.fromEnd(last+1)
	switch {
	case word == "" && around == hinted && last > 0:
		return named // The value in a list of secrets.
	case word == "":
		return around
	case meaning == aboutWord, meaning == credentialWord && ordinaryAfter[previous], key == "PWD":
		return unsuspected
	case word == "secret" && (previous == "password" || previous == "credentials" || previous == "manager"):
		return hinted // It names the secret that holds them.
	case word == "secret" && strings.Contains(key, "/"):
		return hinted // An annotation names the Secret that a controller should read.
	case meaning == passwordWord && word == "pass" && ordinaryPasses[previous]:
		return unsuspected
	case meaning == passwordWord:
		return password
	case meaning == credentialWord, word == "connection" && last > 0 && strings.HasPrefix(k.fromEnd(last-1), "str"):
		return named
	case credentialPhrases[[2]string{previous, word}]:
		return named
	case (word == "secure" || word == "sensitive") && last > 0:
		return named // secureValue, secureJsonData
	case word == "variables" && (previous == "secure" || k.fromEnd(last+2) == "secure"):
		return password // Each of them is then named, whatever its own key.
	case meaning == keyWord:
		return k.suspectKindOfKey(last, around)
	case meaning == hintWord && ordinaryAfter[previous]:
		return unsuspected
	case meaning == hintWord:
		return hinted
	case word == "config" && (previous == "kube" || k.fromEnd(last+2) == "kube"):
		return named
	case word == "settings" && previous == "protected":
		return named
	case around == password:
		return named
	case around != unsuspected, k.mentionsCredential():
		return hinted
	default:
		return unsuspected
	}
}

func (k *keyWords) suspectKindOfKey(last int, around suspicion) suspicion {
	switch kind := k.fromEnd(last + 1); {
	case ordinaryKeyKinds[kind], k.fromEnd(last+2) == "existing":
		return unsuspected
	case credentialKeyKinds[kind]:
		return named
	case kind == "" && last == 0 && around == unsuspected && k.fromEnd(0) == "key":
		return unsuspected
	default:
		return hinted
	}
}

func (k *keyWords) mentionsCredential() bool {
	for back := 1; k.fromEnd(back) != ""; back++ {
		meaning := roleOf(k.fromEnd(back))
		if meaning == passwordWord || meaning == credentialWord ||
			meaning == keyWord && credentialKeyKinds[k.fromEnd(back+1)] {
			return true
		}
	}
	return false
}

// hasSuffixFold is [strings.HasSuffix] without regard to case.
func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

// isNameKey and isValueKey recognise the halves of a pair such as {"name": "DB_PASSWORD", "value": "..."}.
func isNameKey(key string) bool { return hasSuffixFold(key, "name") || hasSuffixFold(key, "key") }

func isValueKey(key string) bool { return hasSuffixFold(key, "value") || hasSuffixFold(key, "values") }
