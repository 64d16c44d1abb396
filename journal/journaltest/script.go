// Package journaltest writes Pulumi's formats from a short notation, for tests.
//
// A script has one record to a line:
//
//	export vpc db,needs=vpc creating:cache     a state, with a pending operation
//	1 begin 7 updating db                      journal entry 1 begins operation 7
//	2 success 7 db,needs=vpc removeOld=1       also failure, refreshed, outputs, rebuild, write
//	0 @5 pre update old=db new=db planning     event 0, at second 5; also done, failed and awaited
//	1 @5 error db it is busy                   also info, warning and debug; - names no resource
//	2 @6 summary failed                        also prelude and end
//	| anything                                 text as it stands
//
// A resource is its name and then, after commas, any of needs=a/b, parent=a,
// alias=a, id=x, type=t, provider=ref, in.KEY=VALUE, initError, component,
// delete, pendingReplacement, retainOnDelete and external.
package journaltest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// URN is that of the resource with a name.
func URN(name string) string { return "urn:pulumi:dev::shop::cloud:index:Thing::" + name }

// Compile turns a script into JSON Lines.
func Compile(script string) string {
	var out strings.Builder
	for line := range strings.Lines(script) {
		words := strings.Fields(line)
		switch {
		case len(words) == 0:
			continue
		case words[0] == "|":
			out.WriteString(strings.TrimSpace(strings.TrimSpace(line)[1:]))
		case words[0] == "export":
			fmt.Fprintf(&out, `{"version":3,"deployment":%s}`, deployment(words[1:]))
		case strings.HasPrefix(word(words, 1), "@"):
			fmt.Fprintf(&out, `{"sequence":%s,"timestamp":%d,%s}`,
				words[0], firstSecond+number(words[1][1:]), event(word(words, 2), after(words, 3)))
		default:
			fmt.Fprintf(&out, `{"version":1,"sequenceID":%s,%s}`, words[0], entry(word(words, 1), after(words, 2)))
		}
		out.WriteString("\n")
	}
	return out.String()
}

const firstSecond = 1_800_000_000

func word(words []string, i int) string {
	return strings.Join(words[min(i, len(words)):min(i+1, len(words))], "")
}

func after(words []string, i int) []string { return words[min(i, len(words)):] }

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func urns(names string) string {
	list := strings.Split(names, "/")
	for i, name := range list {
		list[i] = quote(URN(name))
	}
	return "[" + strings.Join(list, ",") + "]"
}

func resource(spec string) string {
	parts := strings.Split(spec, ",")
	id, typ, custom, rest, inputs := parts[0]+"-1", "cloud:index:Thing", true, "", []string{}
	for _, part := range parts[1:] {
		switch key, value, _ := strings.Cut(part, "="); key {
		case "id":
			id = value
		case "type":
			typ = value
		case "component":
			id, custom = "", false
		case "needs":
			rest += `,"dependencies":` + urns(value)
		case "alias":
			rest += `,"aliases":` + urns(value)
		case "parent":
			rest += `,"parent":` + quote(URN(value))
		case "provider":
			rest += `,"provider":` + quote(value)
		case "initError":
			rest += `,"initErrors":["it did not become ready"]`
		case "delete", "pendingReplacement", "retainOnDelete", "external":
			rest += `,"` + key + `":true`
		default:
			inputs = append(inputs, quote(strings.TrimPrefix(key, "in."))+":"+quote(value))
		}
	}
	return fmt.Sprintf(`{"urn":%s,"custom":%t,"id":%s,"type":%s,"inputs":{%s}%s}`,
		quote(URN(parts[0])), custom, quote(id), quote(typ), strings.Join(inputs, ","), rest)
}

func operation(doing, spec string) string {
	return fmt.Sprintf(`{"resource":%s,"type":%s}`, resource(spec), quote(doing))
}

func deployment(specs []string) string {
	var resources, pending []string
	for _, spec := range specs {
		if doing, name, ok := strings.Cut(spec, "ing:"); ok {
			pending = append(pending, operation(doing+"ing", name))
		} else {
			resources = append(resources, resource(spec))
		}
	}
	return fmt.Sprintf(`{"resources":[%s],"pending_operations":[%s]}`,
		strings.Join(resources, ","), strings.Join(pending, ","))
}

func entry(kind string, words []string) string {
	kinds := []string{"begin", "success", "failure", "refreshed", "outputs", "write", "secrets", "rebuild"}
	index := slices.Index(kinds, kind)
	text := fmt.Sprintf(`"kind":%d,"operationID":%d`, index, number(word(words, 0)))
	switch {
	case kind == "write":
		return text + `,"newSnapshot":` + deployment(words)
	case kind == "begin" && len(words) > 2:
		return text + `,"operation":` + operation(words[1], words[2])
	}
	for _, w := range after(words, 1) {
		if key, value, _ := strings.Cut(w, "="); strings.HasSuffix(key, "Old") || strings.HasSuffix(key, "New") {
			text += fmt.Sprintf(`,%s:%d`, quote(key), number(value))
		} else {
			text += `,"state":` + resource(w)
		}
	}
	return text
}

func event(kind string, words []string) string {
	switch kind {
	case "prelude":
		return `"preludeEvent":{"config":{}}`
	case "end":
		return `"cancelEvent":{}`
	case "summary":
		return fmt.Sprintf(`"summaryEvent":{"result":%s,"isPreview":%t}`,
			quote(word(words, 0)), slices.Contains(words, "planning"))
	case "debug", "info", "warning", "error":
		urn := URN(word(words, 0))
		if word(words, 0) == "-" {
			urn = ""
		}
		return fmt.Sprintf(`"diagnosticEvent":{"severity":%q,"urn":%s,"message":%s}`,
			kind, quote(urn), quote(strings.Join(after(words, 1), " ")))
	}
	return stepEvent(kind, words)
}

var stepEvents = map[string]string{
	"pre": "resourcePreEvent", "done": "resOutputsEvent", "failed": "resOpFailedEvent", "awaited": "resOpFailedEvent",
}

func stepEvent(kind string, words []string) string {
	states, name := "", ""
	for _, w := range after(words, 1) {
		switch key, value, _ := strings.Cut(w, "="); key {
		case "old", "new":
			states += fmt.Sprintf(`,%q:%s`, key, resource(value))
			name, _, _ = strings.Cut(value, ",")
		case "keys", "diffs":
			states += `,` + quote(key) + `:[` + quote(value) + `]`
		}
	}
	return fmt.Sprintf(`%s:{"planning":%t,"awaited":%t,"metadata":{"op":%s,"urn":%s%s}}`,
		quote(cmp.Or(stepEvents[kind], kind+"Event")), slices.Contains(words, "planning"), kind == "awaited",
		quote(word(words, 0)), quote(URN(name)), states)
}
