package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"stacktail/e2e/workload"
)

// floods times inputs that are large or busy in other ways than by having many resources.
func (b bench) floods() {
	heading("Work", "Measured")
	for _, lines := range []int{500_000, 2_500_000} {
		path := b.writeBuildOutput(lines)
		megabytes := float64(must(os.Stat(path)).Size()) / (1 << 20)
		line(fmt.Sprintf("`report` on %d lines of build output, in %.0f MB", lines, megabytes),
			b.median(3, "stacktail", "report", path).String())
	}
	b.trickles()
}

func (b bench) writeBuildOutput(lines int) string {
	const event = `{"sequence":%d,"timestamp":1800000000,"diagnosticEvent":{"severity":"info","color":"raw",` +
		`"urn":"urn:pulumi:dev::shop::docker-build:index:Image::api-image","ephemeral":true,` +
		`"message":"<{%%reset%%}>#12 compiling package number %[1]d of the service<{%%reset%%}>\n"}}` + "\n"
	// It is not built in memory, because a child's peak is never less than its parent's.
	file := must(os.Create(filepath.Join(b.Root, "output.jsonl")))
	defer file.Close()
	out := bufio.NewWriter(file)
	for i := range lines {
		must(fmt.Fprintf(out, event, i))
	}
	check(out.Flush())
	return file.Name()
}

// trickles follows 30,000 resources while an entry comes 20 times a second.
func (b bench) trickles() {
	const count, apart = 200, 150
	const create = `{"version":1,"kind":1,"sequenceID":%d,"operationID":%[1]d000,"state":{"custom":true,"id":"i",` +
		`"urn":"urn:pulumi:dev::shop::c:i:T::n%[1]d","type":"c:i:T","outputs":{"key":{` +
		`"plaintext":"\"S3cret-%[1]d-x\"",` +
		`"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270"}}}}` + "\n"
	f := b.write(workload.Typical(30_000))
	all := slices.Collect(bytes.Lines(must(os.ReadFile(f.Journal))))
	var onTime, late, secrets [][]byte
	for i, entry := range all {
		if i%apart == 1 && len(late) < count {
			late = append(late, entry)
			secrets = append(secrets, fmt.Appendf(nil, create, len(all)+len(late)))
		} else {
			onTime = append(onTime, entry)
		}
	}
	line("Following 30,000 resources, with a late entry 20 times a second", b.trickle(f.Base, onTime, late))
	line("The same, with a new secret 20 times a second", b.trickle(f.Base, all, secrets))
}

func (b bench) trickle(base string, first, later [][]byte) string {
	file := must(os.Create(filepath.Join(b.Root, "trickle.jsonl")))
	defer file.Close()
	must(file.Write(slices.Concat(first...)))
	terminal := b.start("● live", base, file.Name())
	defer terminal.Close()
	time.Sleep(2 * time.Second)
	before, started := processorSeconds(terminal), time.Now()
	for _, entry := range later {
		must(file.Write(entry))
		time.Sleep(50 * time.Millisecond)
	}
	return fmt.Sprintf("%.1f%% of a core", 100*(processorSeconds(terminal)-before)/time.Since(started).Seconds())
}
