package tui

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"stacktail/replay"
	"stacktail/tui/draw"
	"stacktail/tui/panes"
	"stacktail/tui/scene"
)

const longName = "tenant-globex-production-eu-west-1-dead-letter-queue"

// steadyPast says that every step takes 40 seconds.
type steadyPast struct{ scene.Past }

func (steadyPast) Usual(replay.Moment, *replay.Operation) (time.Duration, bool) {
	return 40 * time.Second, true
}

func TestALongNameCutsNoFact(t *testing.T) {
	u := follow(t, events(`@0 prelude
		@0 pre create new=`+longName+`
		@0 pre create new=web
		@0 pre create new=old-`+longName+`
		@2 done create new=old-`+longName), 4*time.Second)
	s := u.dashboard.scene()
	s.Past = steadyPast{s.Past}
	whole := regexp.MustCompile(`  (creating 6s, usually 40s|created( in 2s)?)(  |$)`)
	for width := 46; width < 110; width++ {
		for _, pane := range []panes.Pane{new(panes.Resources), panes.Pending{}} {
			w := panes.NewWindow(pane)
			w.Compose(s, panes.Room{Width: width})
			w.Fit(10)
			for _, row := range w.Box(draw.Rect{Width: width + draw.BorderWidth, Height: 10}).Rows {
				if text := row.Cut(width).String(); !whole.MatchString(text) {
					t.Fatalf("at %d columns %s has %q", width, pane.Title(), text)
				}
			}
		}
	}
}

func TestEntriesKeepOneColumn(t *testing.T) {
	u := open(t, events("@0 prelude\n@0 pre create new=web\n@0 pre create new="+longName)).resize(200, 50)
	columns := map[int]bool{}
	for line := range strings.Lines(u.screen()) {
		if before, _, found := strings.Cut(line, "create began"); found && ansi.StringWidthWc(before) < u.width/2 {
			columns[ansi.StringWidthWc(before)] = true
		}
	}
	if len(columns) != 1 {
		t.Errorf("the steps start in the columns %v:\n%s", columns, u.screen())
	}
}

func TestTheLatestOutputComesFirst(t *testing.T) {
	text := events("@0 prelude\n@0 pre create new=db\n@1 info db booting\n@2 info db backing up")
	_, output, _ := strings.Cut(follow(t, text, time.Second).screen(), "Latest output")
	if lines := strings.Split(output, "\n"); len(lines) < 2 || !strings.Contains(lines[1], "backing up") {
		t.Errorf("the output is:\n%s", output)
	}
}

func TestANarrowBannerNamesTheGravestChange(t *testing.T) {
	open(t, riskyPreview()).resize(60, 24).sees("only then replace, orders")
}

func outage() string {
	return events(`export db
		@0 prelude
		@0 pre create new=group,component
		@0 done create new=group,component
		@0 pre delete-replaced old=db
		@2 done delete-replaced old=db
		@2 pre replace old=db new=db
		@2 done replace old=db new=db
		@2 pre create-replacement old=db new=db
		@2 pre create new=queue
		@3 done create new=queue
		@5 error db no capacity
		@5 failed create-replacement old=db new=db
		@5 summary failed
		@5 end`)
}

func TestAnOutageIsCountedFirstAndAsOneFailure(t *testing.T) {
	u := open(t, outage())
	if header, _, _ := strings.Cut(u.screen(), "\n"); !strings.Contains(header, "not recreated  1 failed") {
		t.Errorf("the header is %q", header)
	}
	u.sees("w 1 failure ")
}

func TestTheNotesOfAReplacementDiffer(t *testing.T) {
	open(t, outage()).resize(200, 50).sees("replace announced", "replace acknowledged")
}

func TestTheTimelineNamesStepsAndEndsWithInstantOnes(t *testing.T) {
	u := open(t, outage()).resize(120, 35).press("t")
	if !regexp.MustCompile(`(?s)db +delete.*db +create.*queue +create.*Done at once \(1\).*group`).MatchString(u.screen()) {
		t.Errorf("the timeline is:\n%s", u.screen())
	}
}

func TestAliasesListsAPlannedRename(t *testing.T) {
	u := open(t, events("export uploads\n"+planned("same old=uploads new=media,alias=uploads")))
	u.resize(120, 35).sees("Aliases ─ 1", "uploads → media  planned")
}
