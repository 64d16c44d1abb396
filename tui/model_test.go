package tui

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"stacktail/journal/journaltest"
)

func TestAnyPathShowsTheSameAsGoingStraightThere(t *testing.T) {
	text, random := demo(t, "first", "second"), rand.New(rand.NewPCG(7, 8))
	wanderer, direct := open(t, text).resize(200, 60), open(t, text).resize(200, 60)
	for range 40 {
		for range 10 {
			moves := strings.Fields("h h l l [ ] f F n N home end")
			wanderer.press(moves[random.IntN(len(moves))])
		}
		direct.seek(wanderer.at)
		wanderer.seek(wanderer.at)
		// What has scrolled depends on the way there, and so does the hint to go back.
		wanderer.viewports, direct.viewports, wanderer.trail = [paneCount]viewport{}, [paneCount]viewport{}, nil
		if got, want := wanderer.press("esc").screen(), direct.press("esc").screen(); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestOperatorsQuestions(t *testing.T) {
	u := inTrouble(t)
	u.sees("search-domain", "moving shards (85%)", "quiet for 3s", "db-primary: updating failed")
	u.press("enter").sees("Updating failed at entry", "when it is available", "Blocked behind it", "api-catalog")
	u.press("enter").sees("Details ━ api-", "It waits for", "db-primary")
	u.press("b").sees("Details ━ db-primary")
	u.press("esc /db-sg enter enter").sees("The replacement is forced by", `~ description: "database" → "database, from the API only"`)
	u.press("G k k k k k k k k k k k k k k k").sees("The delete of #1 is blocked by")
	u.press("esc esc /uploads").sees("customer-media", "1 of 26")
	u.press("esc /status:not-started space type:function").sees("api-checkout", "not db-alarm")
	u.press("esc /op:replace").sees("db-sg", "not thumbnailer")
	u.press("esc t").sees("Critical path", "search-domain")
	u.press("t w enter").sees("paused", "▶ ", "failure")
}

func TestPlayStopsAtAFailure(t *testing.T) {
	u := open(t, demo(t, "second")).press("home + + + space").sees("▶ 100/s")
	for u.playing {
		u.Update(playMsg{u.playback, 4})
	}
	u.sees("Paused at operation-failed", "failure")
	for u.press("space"); u.playing; {
		u.Update(playMsg{u.playback, 4})
	}
	u.sees("✖ failed")
}

func TestJumpToAnEntry(t *testing.T) {
	u := open(t, demo(t, "second"))
	u.press(":7 enter").sees("epoch 2/2 entry 7 ")
	u.press(":1:3 enter").sees("epoch 1/2 entry 3 ", "preview")
	u.press(":9:3 enter").sees("there is no epoch 9")
	u.press("b").sees("epoch 2/2 entry 7 ")
}

func TestWarningsOfEarlierEpochsStayInReach(t *testing.T) {
	u := open(t, demo(t, "first", "second")).press("w G").sees("1 in earlier epochs", "entry 37 never arrived")
	u.press("enter").sees("epoch 2/4 entry 38", "not earlier")
}

func TestPolicyViolationsAndProgramOutputAreReadable(t *testing.T) {
	u := open(t, `{"sequence":0,"timestamp":1,"stdoutEvent":{"message":"<{%fg 2%}>built<{%reset%}> the image\n"}}
		{"sequence":1,"timestamp":1,"policyEvent":{"policyPackName":"safe","policyName":"no-public","enforcementLevel":"mandatory","message":"<{%bold%}>it is public"}}`)
	u.press("o").sees("built the image", "policy safe/no-public (mandatory): it is public", "not <{%")
}

func TestMouse(t *testing.T) {
	u := open(t, demo(t, "second")).resize(140, 40)
	u.click("thumbnailer", tea.MouseLeft).sees("Requires ─ thumbnailer")
	u.click("thumbnailer", tea.MouseLeft).sees("Details ━ thumbnailer").press("esc")
	u.click("summary", tea.MouseWheelUp).sees("paused")
	u.Update(tea.MouseClickMsg{X: 1, Y: 38, Button: tea.MouseLeft})
	u.sees("epoch 2/2 start")
	u.Update(tea.MouseMotionMsg{X: 138, Y: 38, Button: tea.MouseLeft})
	u.sees("epoch 2/2 entry 44")
	u.resize(80, 24).click("Aliases", tea.MouseLeft).sees("[Aliases]")
}

func TestThePlaceAndTheSelectionSurviveALateEntryAndARename(t *testing.T) {
	g := follow(t, journaltest.Compile("export a b\n1 begin 1 updating b\n3 begin 2 updating a\n4 begin 3"), time.Second)
	g.resize(140, 40).sees("entry 2 never arrived").press("h j k").sees("entry 3 ", "Requires ─ b")
	g.append("2 success 1 c,alias=b removeOld=1\n5 begin 4", 5)
	g.sees("paused", "entry 3 ", "Requires ─ c", "b → c", "not never arrived")
	g.press("end").sees("live", "entry 5 ")
}

func TestSecretsNeverShow(t *testing.T) {
	const secret = `{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270","plaintext":"\"hunter2\""}`
	text := strings.ReplaceAll(journaltest.Compile(`
		export db,in.key=SECRET,in.apiToken=t0ken
		0 @0 pre update old=db,in.key=hunter2 new=db,in.key=SECRET,in.apiToken=t0ken
		1 @1 error db hunter2 was refused
		2 @1 failed update old=db,in.key=hunter2 new=db,in.key=SECRET,in.apiToken=t0ken`), `"SECRET"`, secret)
	u := open(t, text).resize(120, 60)
	for _, keys := range []string{"", "enter", "w", "o", "r", "h r", "hh r", "home enter"} {
		u.press("esc esc end "+keys).sees("not hunter2", "not t0ken")
		u.press("s").sees("not hunter2").press("s")
	}
	u.press("esc esc end enter s").sees("t0ken", "[secret] was refused")
	u.press("esc /hunter").sees("Nothing matches")
}

type deployment struct{ interrupts int }

func (d *deployment) Interruptible() bool { return true }
func (d *deployment) Stopping() bool      { return d.interrupts > 0 }
func (d *deployment) Interrupt()          { d.interrupts++ }

func TestASecondInterruptNeedsAYes(t *testing.T) {
	u, d, counts := inTrouble(t), new(deployment), ""
	u.Deployment = d
	for _, key := range []string{"^C", "^C", "^C", "^C", "enter", "^C", "y"} {
		if key == "^C" {
			u.Update(tea.KeyPressMsg{Code: 'c', Mod: tea.ModCtrl})
		} else {
			u.sees("leaves it pending").press(key)
		}
		counts += fmt.Sprint(d.interrupts)
	}
	if counts != "1111112" {
		t.Errorf("the interrupts after each key were %s", counts)
	}
}
