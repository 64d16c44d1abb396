package tui

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/ansi"

	"stacktail/themes"
)

func TestWhatWaitsIsInferredOnlyAfterAQuietSpell(t *testing.T) {
	follow(t, firstDeployment(), time.Second).resize(120, 35).sees("2 not started", "not waiting")
	u := follow(t, firstDeployment(), 5*time.Second).resize(120, 35)
	u.sees("creating 6s, 2 waiting (inferred)").awaits("requires 1, inferred from its inputs")
	u.press("/api").sees("waits for this, inferred as nothing else runs", "● database")
}

func TestNothingIsInferredToWaitAfterAFailure(t *testing.T) {
	inTrouble(t).resize(200, 50).sees("4 blocked", "1 waiting", "not waiting (inferred)")
}

func TestRowsStayPutWhileLive(t *testing.T) {
	g := follow(t, firstDeployment(), time.Second)
	rowsOf := func() (rows []int) {
		for _, name := range []string{" vpc ", " database ", " api ", " dns-record "} {
			before, _, _ := strings.Cut(g.screen(), name)
			rows = append(rows, strings.Count(before, "\n"))
		}
		return rows
	}
	g.resize(120, 35).press("g")
	before := fmt.Sprint(rowsOf())
	g.append("7 @6 done create new=database\n8 @6 pre create new=dns-record", g.herald.newest.Position+2)
	if after := fmt.Sprint(rowsOf()); after != before {
		t.Errorf("the rows moved from %s to %s:\n%s", before, after, g.sees("creating").screen())
	}
}

func TestFolding(t *testing.T) {
	u := follow(t, largeRun(), time.Second).resize(120, 35).sees("100 of 1000", "▸ tenant-000")
	u.press("g x").sees("109 of 1000", "▾ tenant-000")
	u.press("X").sees("1000 of 1000")
	u.press("j j X").sees("100 of 1000", "Details ─ tenant-000 ")
}

func TestAFoldedParentShowsItsWorstChild(t *testing.T) {
	inTrouble(t).resize(120, 35).press("X").sees("▸ db", "1 failed,", "not ✖ db-primary  ")
}

func TestCopyTakesWhatIsSelected(t *testing.T) {
	u := inTrouble(t).resize(120, 35)
	u.sees("y copy error").press("y").sees("Copied the error: InvalidInstanceState")
	u.press("Y").sees("Copied the URN: urn:pulumi:dev::shop::")
	u.press("w G").sees("y copy command").press("y").sees("Copied the command: pulumi ")
}

func TestASelectedFailureKeepsItsLookInEveryTheme(t *testing.T) {
	u := inTrouble(t)
	for _, name := range themes.Names() {
		theme, err := themes.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, palette := range []themes.Palette{theme.Neutral, theme.Dark, theme.Light, theme.Basic} {
			u.background = &palette
			want := palette[themes.Selection].Sequence + palette[themes.Error].Sequence + "updating failed"
			if !strings.Contains(u.resize(120, 35).View().Content, want) {
				t.Errorf("%s does not show %q", name, want)
			}
		}
	}
}

func TestDrawingChangesNothing(t *testing.T) {
	text := demo(t, "second")
	drawn, undrawn := open(t, text), open(t, text)
	for key := range strings.FieldsSeq("j j enter G esc tab tab j t j esc h h o") {
		drawn.press(key).View()
		drawn.View()
		undrawn.press(key)
	}
	if drawn.screen() != undrawn.screen() {
		t.Errorf("got\n%s\nwant\n%s", drawn.screen(), undrawn.screen())
	}
}

func TestHelpFitsOneScreen(t *testing.T) {
	u := inTrouble(t).press("?").sees("failed", "may be in use")
	for _, group := range actionGroups() {
		for _, a := range group.actions {
			u.sees(a.brief)
		}
	}
}

func TestOutputMarksDebugLines(t *testing.T) {
	u := open(t, `{"sequence":0,"timestamp":1,"diagnosticEvent":{"severity":"debug","message":"registering"}}
		{"sequence":1,"timestamp":1,"diagnosticEvent":{"severity":"info","message":"built"}}`)
	u.press("o").sees("· debug  00:00:01", "registering", "· info  00:00:01")
}

func TestALargeResourceIsReadInTheBackground(t *testing.T) {
	value := strings.Repeat("word-", 100_000)
	u := open(t, events("@0 prelude\n@0 pre create new=site,in.body="+value+"end,in.size=1"))
	u.resize(120, 35).awaits("word-word-")
	if screen := ansi.Strip(u.press("enter G").View().Content); !strings.Contains(screen, `size: "1"`) {
		t.Errorf("the end of the properties is out of reach:\n%s", screen)
	}
}

func TestTheLargeResourcesBesideTheSelectionAreReadAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		script := "@0 prelude\n"
		for _, name := range []string{"a", "b", "c"} {
			state := name + ",in.about=all-about-" + name + ",in.body=" + strings.Repeat("word-", 30_000)
			script += "@0 pre create new=" + state + "\n@0 done create new=" + state + "\n"
		}
		u := open(t, events(script+"@1 summary succeeded\n@1 end")).resize(120, 35).press("g")
		rest := func() {
			for range 3 {
				synctest.Wait()
				u.Update(workedMsg{})
			}
		}
		rest()
		u.sees("all-about-a").press("j").sees("all-about-b").press("k").sees("all-about-a")
		rest()
		u.press("j")
		rest()
		u.press("j").sees("all-about-c")
		rest()
	})
}

func TestTheFooterOffersOnlyKeysThatExist(t *testing.T) {
	var labels []string
	for _, group := range actionGroups() {
		for _, a := range group.actions {
			labels = append(labels, strings.Join(a.labels(false), "/"))
		}
	}
	known := "/" + strings.Join(labels, "/") + "/"
	u, random := open(t, demo(t, "first", "second")), rand.New(rand.NewPCG(1, 2))
	u.Archive, u.Deployment = shelf{}, new(deployment)
	for range 300 {
		u.press(randomKey(random))
		for _, offer := range offers(u.dashboard, u.dashboard.scene()) {
			for key := range strings.SplitSeq(offer.Help().Key, "/") {
				if !strings.Contains(known, "/"+key+"/") {
					t.Fatalf("the footer offers %q", offer.Help().Key)
				}
			}
		}
	}
}
