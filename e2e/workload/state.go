package workload

import (
	"fmt"
	"strings"
)

const ciphertext = "v1:c2VjcmV0c2VjcmV0:bm90IHJlYWxseSBhIHNlY3JldA=="

// urn gives a renamed component a new type too, which changes the URNs of its children.
func (w Workload) urn(i int, after bool) string {
	r := w.resources[i]
	if r.parent != 0 {
		r.typ = w.typeOf(r.parent, after) + "$" + r.typ
	} else {
		r.typ = w.typeOf(i, after)
	}
	if after && r.action == rename {
		r.name += "-renamed"
	}
	return "urn:pulumi:dev::shop::" + r.typ + "::" + r.name
}

func (w Workload) typeOf(i int, after bool) string {
	if r := w.resources[i]; after && r.action == rename && r.component {
		return r.typ + "V2"
	}
	return w.resources[i].typ
}

// state is a resource before or after the run. An event's lacks its dependencies.
func (w Workload) state(i int, after, inEvent bool, extra string) string {
	r, version := w.resources[i], 1
	if after && (r.action == update || r.action == replace) {
		version = 2
	}
	var s strings.Builder
	fmt.Fprintf(&s, `{"urn":%q,"custom":%t,"type":%q%s`, w.urn(i, after), !r.component, w.typeOf(i, after), extra)
	switch {
	case r.component:
	case after && r.action == replace:
		fmt.Fprintf(&s, `,"id":"id-%d-new"`, i)
	default:
		fmt.Fprintf(&s, `,"id":"id-%d"`, i)
	}
	if i < firstOwn {
		return s.String() + "}"
	}
	inputs := properties(r, i, version)
	if inEvent {
		inputs = strings.Replace(inputs, ciphertext, "[secret]", 1)
	}
	fmt.Fprintf(&s,
		`,"inputs":{%s},"outputs":{"arn":"arn:cloud:eu-west-1:123456789012:%s","state":"available",%s},"parent":%q`,
		inputs, r.name, inputs, w.urn(r.parent, after))
	if !r.component {
		fmt.Fprintf(&s, `,"provider":"%s::id-1"`, w.urn(1, false))
	}
	if inEvent {
		return s.String() + "}"
	}
	if len(r.needs) > 0 {
		needs := make([]string, len(r.needs))
		for k, need := range r.needs {
			needs[k] = `"` + w.urn(need, after) + `"`
		}
		fmt.Fprintf(&s, `,"dependencies":[%s],"propertyDependencies":{"name":[],"network":[%s]}`,
			strings.Join(needs, ","), needs[0])
	}
	if old := w.urn(i, false); after && old != w.urn(i, true) {
		fmt.Fprintf(&s, `,"aliases":[%q]`, old)
	}
	return s.String() + `,"created":"2026-03-01T10:00:00.123456789Z","modified":"2026-09-01T10:00:00.123456789Z"}`
}

// properties has the mix of short keys, lists, nesting and embedded JSON that cloud resources have.
func properties(r resource, i, version int) string {
	var s strings.Builder
	fmt.Fprintf(&s,
		`"name":%q,"revision":%d,"enabled":true,"memorySize":512,"timeout":30.5,"network":"net-%08x","region":"eu-west-1",`,
		r.name, version, i*7919)
	fmt.Fprintf(&s,
		`"policy":"{\"Version\":\"2012-10-17\",\"Statement\":[{\"Effect\":\"Allow\",\"Action\":[\"storage:Get\",\"storage:Put\"],\"Resource\":\"%s/*\"}]}",`,
		r.name)
	if i%20 == 0 {
		s.WriteString(
			`"password":{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270","ciphertext":"` + ciphertext + `"},`,
		)
	}
	s.WriteString(
		`"description":"Serves one tenant of the shop. It is managed by Pulumi, so a change that is made by hand will be undone.","rules":[`,
	)
	for rule := range 4 {
		fmt.Fprintf(&s, `{"protocol":"tcp","fromPort":%d,"toPort":%d,"cidrBlocks":["10.%d.0.0/16"],"self":false},`,
			8000+rule, 8100+rule, i%250)
	}
	s.WriteString(`null],"tags":{`)
	for _, tag := range []string{"team", "service", "environment", "cost-centre", "owner", "managed-by", "tier", "repository"} {
		fmt.Fprintf(&s, `%q:"%s-%d",`, tag, tag, i%97)
	}
	fmt.Fprintf(&s, `"release":"v%d"}`, version)
	if r.padding > 0 {
		s.WriteString(`,"manifest":"`)
		for line := 0; s.Len() < r.padding/2; line++ {
			fmt.Fprintf(&s, `setting-%d: value %d\n`, line, line%1000/999*version)
		}
		s.WriteString(`"`)
	}
	return s.String()
}
