package property

import (
	"encoding/hex"
	"strings"
)

// longestToken has room for a signed one.
const longestToken = 4 << 10

func isAddressByte(c byte) bool { return c > ' ' && c != '"' && c != '`' && c != '\\' }

// inURL strikes the password of a URL, or a token that stands as its user. The authority begins at from.
func inURL(s string, from int) strike {
	s = s[:min(len(s), from+longestToken)]
	userEnd := skipWhile(s, from, func(c byte) bool { return isAddressByte(c) && !isOneOf(c, ":/?#[") })
	user := s[from:userEnd]
	hostEnd := skipWhile(s, userEnd, func(c byte) bool { return isAddressByte(c) && c != '/' })
	if byteAt(s, userEnd) == ':' && strings.Contains(s[userEnd:hostEnd], "@") {
		to := userEnd + strings.LastIndexByte(s[userEnd:hostEnd], '@')
		if given := s[userEnd+1 : to]; given == "" || given == "x-oauth-basic" {
			return tokenAsUser(from, user)
		}
		return passwordBetween(s, userEnd+1, to)
	}
	if name, _, found := strings.Cut(user, "@"); found {
		// Azure's storage addresses have a container there, and Git's over SSH an account.
		if strings.HasSuffix(s[:from], "ssh://") || strings.Contains(user, ".core.windows.") {
			return strike{}
		}
		return tokenAsUser(from, name)
	}
	// A password may hold a slash that nobody escaped. A port and a path with an @ in it look the same.
	afterPort := skipWhile(s, userEnd+1, isDigit)
	if byteAt(s, userEnd) != ':' || afterPort > userEnd+1 && !isAlphanumeric(byteAt(s, afterPort)) {
		return strike{}
	}
	rest := s[userEnd:skipWhile(s, userEnd, isAddressByte)]
	return passwordBetween(s, userEnd+1, userEnd+strings.IndexByte(rest, '@'))
}

func tokenAsUser(from int, user string) strike {
	const longestNumberedName, longestName = 11, 24
	isLong := len(user) > longestName || len(user) > longestNumberedName && hasDigit(user)
	if !hinted.hides(user) && (!isLong || !named.hides(user)) {
		return strike{}
	}
	return hide(from, from+len(user))
}

func passwordBetween(s string, from, to int) strike {
	if to <= from || reference.MatchString(s[from:to]) {
		return strike{}
	}
	return hide(from, to)
}

// inDSN strikes the password of user:password@tcp(host), user:password@host:port and Oracle's thin:user/password@.
func inDSN(s string, user word) strike {
	name := s[user.from:user.to]
	if name == "jdbc" || isOneOf(byteAt(s, user.from-1), ":/") && name != "thin" {
		return strike{}
	}
	from := user.to + 1
	rest := s[from:skipWhile(s[:min(len(s), from+farthest)], from, isAddressByte)]
	sign := strings.LastIndexByte(rest, '@')
	if sign < 0 || strings.Contains(rest[:sign], "://") {
		return strike{}
	}
	if name == "thin" {
		return passwordBetween(s, from+strings.IndexByte(rest[:sign], '/')+1, from+sign)
	}
	// An image with a digest and a member such as user:ann@example.com have neither a port nor a database.
	hostEnd := skipWhile(rest, sign+1, isWordByte)
	host, next := rest[sign+1:hostEnd], byteAt(rest, hostEnd)
	isDSN := next == '(' || next == '/' || next == ':' && isDigit(byteAt(rest, hostEnd+1)) ||
		looksGenerated(rest[:sign]) && rest[:sign] != strings.ToLower(rest[:sign])
	if !isDSN || strings.HasPrefix(host, "sha") && next == ':' && !strings.Contains(host, ".") {
		return strike{}
	}
	return passwordBetween(s, from, from+sign)
}

// webhookPaths has the services whose address is the credential, and the path that comes before it.
var webhookPaths = map[string]string{
	"hooks.slack.com":  "/services/",
	"discord.com":      "/api/webhooks/",
	"discordapp.com":   "/api/webhooks/",
	"api.telegram.org": "/bot",

	"events.pagerduty.com":    "/integration/",
	"events.eu.pagerduty.com": "/integration/",
}

func inWebhook(s string, host word) strike {
	if byteAt(s, host.from-2) != '/' {
		return strike{}
	}
	path := webhookPaths[s[host.from:host.to]]
	if strings.HasSuffix(s[host.from:host.to], ".webhook.office.com") {
		path = "/webhookb2/"
	}
	if path == "" || !strings.HasPrefix(s[host.to:], path) {
		return strike{}
	}
	from := host.to + len(path)
	end := skipWhile(s, from, func(c byte) bool { return isWordByte(c) || isOneOf(c, "/@:") })
	return hide(from, from+len(strings.TrimRight(s[from:end], ".:")))
}

// appendEscaped strikes the credentials in text that is escaped for a URL, such as client_secret%3D....
func (g *guesser) appendEscaped(found []strike, first word) []strike {
	s, from := g.text, first.from
	if byteAt(s, from-1) == '%' {
		from--
	}
	g.escapedEnd = skipWhile(s, from, func(c byte) bool { return isWordByte(c) || isOneOf(c, "%+~*!") })
	decoded, offsets := unescape(s[from:g.escapedEnd])
	inner := guesser{text: decoded, isProperty: g.isProperty, isDecoded: true}
	for _, guess := range inner.appendUpTo(nil, len(decoded)) {
		found = append(found, hide(from+offsets[guess.from], from+offsets[guess.to]))
	}
	return found
}

// unescape decodes a part of a URL's query. offsets has the place in s of each decoded byte, and of the end.
func unescape(s string) (decoded string, offsets []int) {
	var out []byte
	for at := 0; at < len(s); at++ {
		offsets = append(offsets, at)
		c := s[at]
		if c == '+' {
			c = ' '
		} else if c == '%' && at+2 < len(s) {
			if escaped, err := hex.DecodeString(s[at+1 : at+3]); err == nil {
				c, at = escaped[0], at+2
			}
		}
		out = append(out, c)
	}
	return string(out), append(offsets, len(s))
}

// suspectParameter judges the parameters of a signed URL, whose names mean other things elsewhere.
func suspectParameter(name string) suspicion {
	switch {
	case hasSuffixFold(name, "signature") || name == "sig":
		return named
	case name == "code" || name == "key":
		return hinted
	default:
		return unsuspected
	}
}
