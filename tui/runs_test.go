package tui

import (
	"fmt"
	"strings"

	"stacktail/journal/journaltest"
)

// events numbers the lines of a script that start with a time.
func events(script string) string {
	var numbered strings.Builder
	sequence := 0
	for line := range strings.Lines(script) {
		line = strings.TrimSpace(line)
		if strings.HasSuffix(line, "prelude") {
			sequence = 0
		}
		if strings.HasPrefix(line, "@") {
			fmt.Fprint(&numbered, sequence, " ")
			sequence++
		}
		numbered.WriteString(line + "\n")
	}
	return journaltest.Compile(numbered.String())
}

func planned(steps ...string) (script string) {
	for _, step := range steps {
		script += "@0 pre " + step + " planning\n@0 done " + step + " planning\n"
	}
	return "@0 prelude\n" + script + "@0 summary succeeded\n@0 end\n"
}

// firstDeployment has a plan and no state, so no dependency is known. Only the database still runs.
func firstDeployment() string {
	plan := planned("create new=vpc", "create new=subnet", "create new=database", "create new=api",
		"create new=dns-record")
	return events("export\n" + plan + `@1 prelude
		@1 pre create new=vpc,in.cidr=10.0.0.0/16
		@3 done create new=vpc,id=vpc-0a1b
		@3 pre create new=subnet,in.vpcId=vpc-0a1b
		@4 done create new=subnet,id=subnet-7f3c
		@4 pre create new=database,in.subnetId=subnet-7f3c,in.engine=postgres
		@5 info database allocating storage`)
}

func riskyPreview() string {
	const base = "orders,in.name=orders logs api,needs=orders worker,needs=orders/logs cache,in.size=small vpc"
	plan := planned(
		"same old=vpc new=vpc",
		"update old=cache,in.size=small new=cache,in.size=large",
		"delete-replaced old=orders,in.name=orders",
		"replace old=orders,in.name=orders new=orders,in.name=orders-v2 keys=name",
		"create-replacement old=orders,in.name=orders new=orders,in.name=orders-v2 keys=name",
		"same old=api new=api",
		"same old=worker new=worker",
		"create new=alarm,in.threshold=5",
		"delete old=logs",
	)
	return events("export " + base + "\n" + plan)
}

// largeRun updates 1,000 resources of 100 tenants, and is a third of the way through.
func largeRun() string {
	var base, plan []string
	var work strings.Builder
	for tenant := range 100 {
		parent := fmt.Sprintf("tenant-%03d", tenant)
		base = append(base, parent+",component")
		for queue := range 9 {
			resource := fmt.Sprintf("%s-notifications-%d-dead-letter-queue,parent=%[1]s", parent, queue)
			step := fmt.Sprintf("update old=%s new=%[1]s,in.retention=14", resource)
			base, plan = append(base, resource), append(plan, step)
			if tenant < 34 {
				fmt.Fprintf(&work, "@%d pre %s\n", tenant+1, step)
			}
			if tenant < 30 || tenant < 34 && queue > 0 {
				fmt.Fprintf(&work, "@%d done %s\n", tenant+2, step)
			}
		}
	}
	return events("export " + strings.Join(base, " ") + "\n" + planned(plan...) + "@1 prelude\n" + work.String())
}

func shortJournal() string {
	return journaltest.Compile(`
		export vpc uploads db,needs=vpc
		1 begin 1 updating uploads
		2 success 1 media,alias=uploads removeOld=1
		3 begin 2 creating cache,needs=vpc
		4 success 2 cache,needs=vpc
		5 begin 3 updating db,needs=vpc`)
}
