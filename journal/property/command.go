package property

import "strings"

// afterSpace strikes a credential that only a space parts from the word that announces it, as in a command.
func (g *guesser) afterSpace(w word) strike {
	s := g.text
	announcer := s[w.from:w.to]
	level := unsuspected
	switch {
	case announcer == "-u" || announcer == "--user":
		return afterUser(s, w.to+1)
	case announcer == "-p" && (isAfter(s, w, " login") || isAfter(s, w, "sshpass")):
		level = password
	case announcer == "-a" && isAfter(s, w, "redis-cli"), announcer == "-P" && isAfter(s, w, "sqlcmd"):
		level = password
	case announcer[0] == '-':
		level = suspectFlag(announcer)
	case announcer == "Bearer", announcer == "bearer", announcer == "Basic", announcer == "token":
		level = hinted
	case strings.EqualFold(announcer, "password"), announcer == "requirepass", announcer == "aws_secret_access_key":
		level = hinted
		if isOneOf(byteAt(s, w.to+1), `'"`) {
			level = password // CREATE ROLE app PASSWORD '...'
		}
	case byteAt(s, w.from-1) == '{' && isVariableName(announcer):
		level = suspect(announcer, unsuspected) // Go prints a name and value pair as {DB_PASSWORD x}.
	case hasSuffixFold(s[:w.to], "identified by") && isOneOf(byteAt(s, w.to+1), `'"`):
		level = password
	}
	if level == unsuspected || isOneOf(byteAt(s, w.to+1), "-=:") {
		return strike{}
	}
	value, isQuoted := valueAt(s, w.to+1)
	given := s[value.from:value.to]
	if !isQuoted && (strings.HasSuffix(given, ":") || sentenceWords[given]) {
		return strike{}
	}
	return value.ifHiddenBy(s, level)
}

// sentenceWords follow a flag or a scheme in a sentence about it: "--password is required".
var sentenceWords = setOf(`is was has must flag option argument or and to via on in for with cannot can requires needs
	not authentication auth planned`)

// suspectFlag judges the argument after a flag such as --api-token.
func suspectFlag(flag string) suspicion {
	if !strings.HasPrefix(flag, "-") || !consistsOf(flag, isWordByte) || strings.HasPrefix(flag, "--no-") {
		return unsuspected
	}
	if flag == "--secret" {
		return hinted // It takes a secret's name, or nothing, more often than a value.
	}
	return suspect(flag, unsuspected)
}

// isVariableName is true of DB_PASSWORD, which is never a word of a sentence.
func isVariableName(s string) bool { return strings.Contains(s, "_") && s == strings.ToUpper(s) }

func isAfter(s string, w word, command string) bool {
	return strings.Contains(lineBefore(s, w.from), command)
}

// afterUser strikes the password of curl's user:password.
func afterUser(s string, at int) strike {
	value, _ := valueAt(s, at)
	user, given, found := strings.Cut(s[value.from:value.to], ":")
	if !found || isDigits(user) || user == given || strings.HasPrefix(given, "//") {
		return strike{}
	}
	return hide(value.from+len(user)+1, value.to).ifHiddenBy(s, password)
}
