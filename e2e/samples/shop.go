package main

import (
	"time"

	"stacktail/e2e/program"
)

type inputs = map[string]string

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

// existingShop is what is deployed before the demo begins.
func existingShop() program.Program {
	const subnet, function = "cloud:network:Subnet", "cloud:compute:Function"
	return program.Program{Outputs: inputs{"url": "https://shop.example"}, Resources: []program.Resource{
		{Name: "net", Type: "shop:index:Network"},
		{Name: "vpc", Type: "cloud:network:Vpc", Parent: "net", Inputs: inputs{"cidr": "10.0.0.0/16"}},
		{Name: "subnet-a", Type: subnet, Parent: "net", Inputs: inputs{"vpc": "@vpc", "zone": "a"}},
		{Name: "subnet-b", Type: subnet, Parent: "net", Inputs: inputs{"vpc": "@vpc", "zone": "b"}},
		{Name: "db", Type: "shop:index:Database"},
		{
			Name:   "db-subnets",
			Type:   "cloud:sql:SubnetGroup",
			Parent: "db",
			Inputs: inputs{"first": "@subnet-a", "second": "@subnet-b"},
		},
		{
			Name:       "db-sg",
			Type:       "cloud:network:Firewall",
			Parent:     "db",
			ReplacedBy: "description",
			Inputs:     inputs{"vpc": "@vpc", "description": "database", "port": "5432"},
		},
		{Name: "db-primary", Type: "cloud:sql:Instance", Parent: "db", Inputs: inputs{
			"subnets": "@db-subnets", "firewall": "@db-sg", "size": "medium", "password": "!correct horse battery",
		}},
		{Name: "uploads", Type: "cloud:storage:Bucket", Inputs: inputs{"versioning": "on"}},
		{Name: "thumbnailer", Type: function, Inputs: inputs{"bucket": "@uploads", "memory": "256"}},
		{Name: "api", Type: "shop:index:Api"},
		{Name: "api-role", Type: "cloud:iam:Role", Parent: "api", Inputs: inputs{
			"bucket": "@uploads", "policy": `{"allow":["storage:Read"],"version":"1"}`,
		}},
		{
			Name:   "api-catalog",
			Type:   function,
			Parent: "api",
			Inputs: inputs{"role": "@api-role", "db": "@db-primary", "image": "catalog:41"},
		},
		{
			Name:   "api-checkout",
			Type:   function,
			Parent: "api",
			Inputs: inputs{"role": "@api-role", "db": "@db-primary", "image": "checkout:41"},
		},
		{
			Name:   "gateway",
			Type:   "cloud:network:Gateway",
			Parent: "api",
			Inputs: inputs{"catalog": "@api-catalog", "checkout": "@api-checkout"},
		},
		{Name: "legacy-cron", Type: function, Inputs: inputs{"schedule": "hourly"}},
	}}
}

// rename changes a resource's name and the references to it.
func rename(p program.Program, from, to string) {
	r := p.Named(from)
	r.Name, r.FormerName = to, from
	for _, other := range p.Resources {
		for key, value := range other.Inputs {
			if value == "@"+from {
				other.Inputs[key] = "@" + to
			}
		}
	}
}

// addSearch creates several resources, of which one is slow, and renames the bucket.
func addSearch(p *program.Program) {
	rename(*p, "uploads", "media")
	p.Resources = append(p.Resources, []program.Resource{
		{
			Name:   "cache",
			Type:   "cloud:cache:Cluster",
			Delay:  seconds(4),
			Inputs: inputs{"subnet": "@subnet-a", "nodes": "2", "authToken": "t-8f3a2c"},
		},
		{Name: "orders", Type: "cloud:queue:Queue", Delay: seconds(1.5), Inputs: inputs{"retention": "4d"}},
		{
			Name:   "order-worker",
			Type:   "cloud:compute:Function",
			Delay:  seconds(3.5),
			Inputs: inputs{"queue": "@orders", "db": "@db-primary"},
		},
		{Name: "search", Type: "shop:index:Search"},
		{
			Name:   "search-sg",
			Type:   "cloud:network:Firewall",
			Parent: "search",
			Delay:  seconds(1),
			Inputs: inputs{"vpc": "@vpc", "port": "443"},
		},
		{
			Name:     "search-domain",
			Type:     "cloud:search:Domain",
			Parent:   "search",
			Delay:    seconds(9),
			Inputs:   inputs{"firewall": "@search-sg", "nodes": "3"},
			Statuses: []string{"starting nodes (1 of 3)", "starting nodes (2 of 3)", "waiting for a green cluster"},
		},
		{
			Name:   "search-index",
			Type:   "cloud:search:Index",
			Parent: "search",
			Delay:  seconds(1),
			Inputs: inputs{"domain": "@search-domain"},
		},
	}...)
	p.Named("api-catalog").Inputs["image"], p.Named("api-catalog").Delay = "catalog:42", seconds(2.5)
}

// breakDatabase replaces the firewall, whose database then fails to follow, and renames the bucket again.
func breakDatabase(p *program.Program) {
	rename(*p, "media", "customer-media")
	change := func(name, key, value string, delay float64) *program.Resource {
		r := p.Named(name)
		r.Inputs[key], r.Delay, r.Statuses = value, seconds(delay), nil
		return r
	}
	change("db-sg", "description", "database, from the API only", 2.5)
	change("db-primary", "size", "large", 6).Error = "InvalidInstanceState: the instance is being backed up and cannot be modified; try again when it is available"
	change("search-domain", "nodes", "5", 13).Statuses = []string{
		"adding nodes",
		"moving shards (40%)",
		"moving shards (85%)",
	}
	change("api-role", "policy", `{"allow":["storage:Read","storage:Write"],"version":"1"}`, 1.5)
	change("thumbnailer", "memory", "512", 3.5)
	change("cache", "nodes", "3", 5)
	change("api-checkout", "image", "checkout:42", 1)
	p.Resources = append(p.Resources,
		program.Resource{Name: "db-alarm", Type: "cloud:monitor:Alarm", Parent: "db", Inputs: inputs{"db": "@db-primary"}})
}
