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
		// What has scrolled depends on the way there, and so does the hint to go back.
		at := wanderer.dashboard.playhead.at
		for _, u := range []user{wanderer, direct} {
			u.dashboard.playhead.seek(at)
			u.dashboard.trail = nil
			for w := range u.dashboard.desk.heights {
				w.Rewind(false)
			}
			// The values that edges are inferred from arrive in their own time.
			u.press("esc /db-sg enter")
		}
		if got, want := wanderer.screen(), direct.screen(); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestOperatorsQuestions(t *testing.T) {
	u := inTrouble(t)
	u.sees("search-domain", "moving shards (85%)", "quiet for 3s", "db-primary: ")
	u.press("enter").sees("updating failed", "when it is available", "Blocked behind it", "api-catalog")
	u.press("j enter").sees("Details ━ api-", "It waits for", "db-primary")
	u.press("b").sees("Details ━ db-primary")
	u.press("esc /db-sg enter enter")
	u.sees("The replacement is forced by", `~ description: "database" → "database, from the API only"`)
	u.resize(80, 40).sees("The delete of #1 is blocked by")
	u.press("esc esc /uploads").sees("customer-media", "1 of 25")
	u.press("esc /status:not-started space type:function").sees("api-checkout", "not db-alarm")
	u.press("esc /op:replace").sees("db-sg", "not thumbnailer")
	u.press("esc t").sees("Critical path", "search-domain")
	u.press("t w enter").sees("paused", "▶ ", "updating failed")
}

func TestPlayStopsAtAFailure(t *testing.T) {
	u := open(t, demo(t, "second")).press("home + + + space").sees("▶ 100/s")
	for u.dashboard.playhead.playing {
		u.Update(playMsg{u.dashboard.playhead.playback, 4})
	}
	u.sees("Paused at a failure")
	for u.press("space"); u.dashboard.playhead.playing; {
		u.Update(playMsg{u.dashboard.playhead.playback, 4})
	}
	u.sees("✖ failed")
}

func TestJumpToAnEntry(t *testing.T) {
	u := open(t, demo(t, "second"))
	u.press(":7 enter").sees("entry 7 ", "update")
	u.press(":1:3 enter").sees("entry 3 ", "preview")
	u.press(":9:3 enter").sees("there is no epoch 9")
	u.press("b").sees("entry 7 ", "update")
}

func TestWarningsOfEarlierEpochsStayInReach(t *testing.T) {
	u := open(t, demo(t, "first", "second")).press("w G").sees("1 earlier", "entry 37 never arrived")
	u.press("k enter").sees("epoch 2 of 4  entry 38", "not earlier")
}

func TestTheEnginesWarningsAreAmongTheWarnings(t *testing.T) {
	u := open(t, journaltest.Compile("export db\n0 @0 warning db this size is deprecated\n1 @9 summary succeeded"))
	u.resize(140, 40).sees("Warnings ─ 1", "db: this size is deprecated")
	u.press("w").sees("Pulumi's warning", "db: this size is deprecated")
}

func TestTheReviewOfADigestLearnsItsUsersStepByStep(t *testing.T) {
	db, app := journaltest.URN("db"), journaltest.URN("app")
	u := open(t, fmt.Sprintf(`{"steps":[
		{"op":"replace","urn":%[1]q,"oldState":{"urn":%[1]q,"custom":true,"id":"i","pendingReplacement":true},
			"newState":{"urn":%[1]q,"custom":true}},
		{"op":"update","urn":%[2]q,"oldState":{"urn":%[2]q,"custom":true,"id":"j"},
			"newState":{"urn":%[2]q,"custom":true,"dependencies":[%[1]q]}}],"changeSummary":{"replace":1,"update":1}}`, db, app))
	u.resize(140, 40).press("v").sees("required by app")
	u.press("h h h").sees("nothing is known to require it")
	u.press("l").sees("required by app")
}

func TestPolicyViolationsAndProgramOutputAreReadable(t *testing.T) {
	u := open(t, `{"sequence":0,"timestamp":1,"stdoutEvent":{"message":"<{%fg 2%}>built<{%reset%}> the image\n"}}
		{"sequence":1,"timestamp":1,"policyEvent":{"policyPackName":"safe","policyName":"no-public",`+
		`"enforcementLevel":"mandatory","message":"<{%bold%}>it is public"}}`)
	u.press("o").sees("built the image", "policy safe/no-public (mandatory): it is public", "not <{%")
}

func TestMouse(t *testing.T) {
	u := open(t, demo(t, "second")).resize(140, 40)
	u.click("thumbnailer", tea.MouseLeft).sees("Requires ─ thumbnailer")
	u.click("thumbnailer", tea.MouseLeft).sees("Details ━ thumbnailer").press("esc")
	u.click("summary: failed", tea.MouseWheelUp).sees("paused")
	u.Update(tea.MouseClickMsg{X: 1, Y: 38, Button: tea.MouseLeft})
	u.sees(" start ")
	u.Update(tea.MouseMotionMsg{X: 138, Y: 38, Button: tea.MouseLeft})
	u.sees("entry 44")
	u.resize(80, 24).click("Aliases", tea.MouseLeft).sees("[Aliases]")
}

func TestThePlaceAndTheSelectionSurviveALateEntryAndARename(t *testing.T) {
	text := journaltest.Compile("export a b\n1 begin 1 updating b\n3 begin 2 updating a\n4 begin 3")
	g := follow(t, text, time.Second)
	g.resize(140, 40).sees("entry 2 never arrived").press("h j").sees("entry 3 ", "Details ─ b")
	g.append("2 success 1 c,alias=b removeOld=1\n5 begin 4", 5)
	g.sees("paused", "entry 3 ", "Details ─ c", "b → c", "not never arrived")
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

func TestTheFeedRestsLongerAfterADearFrame(t *testing.T) {
	cheap, dear := restAfter(0, false), restAfter(4*time.Millisecond, false)
	if cheap <= 0 || dear < 10*cheap {
		t.Errorf("it rests %v after a cheap frame and %v after a dear one", cheap, dear)
	}
	if longest := restAfter(time.Minute, false); longest >= time.Second {
		t.Errorf("the screen can fall %v behind", longest)
	}
	if loading := restAfter(time.Minute, true); loading != cheap {
		t.Errorf("the end of loading waits for %v", loading)
	}
}
