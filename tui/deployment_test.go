package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"stacktail/journal/journaltest"
	"stacktail/replay"
	"stacktail/replay/live"
)

type deployment struct {
	interrupts int
	mayAsk     bool
	hasEnded   bool
}

func (d *deployment) Interruptible() bool { return !d.hasEnded }
func (d *deployment) Stopping() bool      { return d.interrupts > 0 }
func (d *deployment) Interrupt()          { d.interrupts++ }
func (d *deployment) Interrupts() (string, string) {
	return "Asked it to stop", "It would abandon work."
}
func (d *deployment) MayAsk() bool { return d.mayAsk }

func TestASecondInterruptNeedsAYes(t *testing.T) {
	u, d, counts := inTrouble(t), new(deployment), ""
	u.Deployment = d
	for key := range strings.FieldsSeq("ctrl+c ctrl+c ctrl+c ctrl+c enter ctrl+c y") {
		if key != "ctrl+c" {
			u.sees("It would abandon work. Do it?")
		}
		u.press(key)
		counts += fmt.Sprint(d.interrupts)
	}
	if counts != "1111112" {
		t.Errorf("the interrupts after each key were %s", counts)
	}
}

func TestTalkOfStoppingEndsWithTheRun(t *testing.T) {
	for keys, text := range map[string]string{"ctrl+c": "Asked it to stop", "ctrl+c ctrl+c": "Do it?"} {
		t.Run(keys, func(t *testing.T) {
			u, d := inTrouble(t), new(deployment)
			u.Deployment = d
			u.press(keys).sees(text)
			d.hasEnded = true
			u.resize(80, 24).sees("not "+text, "q quit")
		})
	}
}

func TestReviewWhileThePromptWaits(t *testing.T) {
	u := follow(t, riskyPreview(), 2*time.Second).resize(120, 35)
	if u.press("ctrl+t"); u.leaving {
		t.Error("ctrl+t left the UI with no engine to go to")
	}
	u.Deployment = &deployment{mayAsk: true}
	u.resize(120, 35).sees("Pulumi is waiting for your answer", "not succeeded", "required by api, worker",
		"to be replaced for name, deletes first", `~ size: "small" → "large"`)
	if u.press("j ctrl+t"); !u.leaving {
		t.Error("ctrl+t did not leave the UI")
	}
	before := u.sees("Details ─ logs").screen()
	u.resume(nil)
	if after := u.resize(120, 35).screen(); after != before || u.leaving {
		t.Errorf("the view was not kept:\n%s", after)
	}
}

func TestTroubleAndNotice(t *testing.T) {
	u := inTrouble(t)
	u.Notice = "The gap is staged."
	u.resize(80, 24).sees("The gap is staged.", "✖ db-primary: ")
	u.Trouble = func() string { return "cannot read the update for 12s" }
	u.resize(80, 24).sees("cannot read the update for 12s", "✖ db-primary: ")
}

func TestAlertsComeOnceAndOnlyForNews(t *testing.T) {
	const nasty = `a\u0007\u001b]0;x`
	lines := strings.SplitAfter(strings.ReplaceAll(events(`@0 prelude
		@0 pre create new=NAME
		@1 failed create new=NAME
		@1 pre create new=b
		@2 failed create new=b
		@2 summary failed
		@2 end`), "NAME", nasty), "\n")
	hear := func(h *herald, count int) string {
		state := feedOf(t, strings.Join(lines[:count], "")).Wait()
		h.observe(state, func() *replay.Overview { return state.History.At(state.History.Last()).Overview() })
		if send := h.takeAlerts(); send != nil {
			return fmt.Sprint(send().(tea.RawMsg).Msg)
		}
		return ""
	}
	var early, late herald
	for _, step := range []struct {
		herald *herald
		lines  int
		want   string
	}{
		{&early, 2, ""},
		{&early, 3, `a\a\x1b]0;x: creating failed`},
		{&early, 5, ""},
		{&early, 7, "update failed after 2"},
		{&early, 7, ""},
		{&late, 3, ""},
		{&late, 5, ""},
		{&late, 7, "2 failed"},
	} {
		got := hear(step.herald, step.lines)
		// Each alert is one notification, which a bell ends, and then the bell itself.
		alerts := min(1, len(step.want))
		if !strings.Contains(got, step.want) ||
			strings.Count(got, "\x1b") != alerts || strings.Count(got, "\a") != 2*alerts {
			t.Errorf("after %d lines the alerts are %q, want %q", step.lines, got, step.want)
		}
	}
	if want := "update: failed"; !strings.HasSuffix(late.title, want) {
		t.Errorf("the title is %q", late.title)
	}
}

func TestANewerRecordingWhileTheFilterIsOpen(t *testing.T) {
	u := inTrouble(t).press("/ca")
	empty := live.Start(t.Context(), live.Sources{Follow: "newer.jsonl"})
	u.Update(newerMsg{empty})
	u.press("c down enter").sees("newer.jsonl")
	u.Update(newerMsg{feedOf(t, journaltest.Compile("export cache vpc"))})
	u.sees("/ca", "cache", "not vpc")
}
