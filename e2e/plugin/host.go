package main

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"stacktail/e2e/program"
)

type host struct {
	rpc.UnimplementedLanguageRuntimeServer
	program program.Program
}

func (*host) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: "1.0.0"}, nil
}

func (*host) GetRequiredPackages(
	context.Context,
	*rpc.GetRequiredPackagesRequest,
) (*rpc.GetRequiredPackagesResponse, error) {
	return &rpc.GetRequiredPackagesResponse{}, nil
}

// registration has no URN once done if the resource, or one that it needs, failed.
type registration struct {
	done    chan struct{}
	urn, id string
}

type run struct {
	monitor    rpc.ResourceMonitorClient
	stack      string
	registered map[string]*registration
}

// Run registers each resource as soon as those that it refers to are done, as an SDK does.
func (h *host) Run(ctx context.Context, request *rpc.RunRequest) (*rpc.RunResponse, error) {
	connection, err := dial(request.MonitorAddress)
	if err != nil {
		return nil, err
	}
	r := run{monitor: rpc.NewResourceMonitorClient(connection), registered: map[string]*registration{}}
	stack, err := r.monitor.RegisterResource(ctx,
		&rpc.RegisterResourceRequest{Type: "pulumi:pulumi:Stack", Name: request.Project + "-" + request.Stack})
	if err != nil {
		return &rpc.RunResponse{Bail: true}, nil //nolint:nilerr // The engine has reported it.
	}
	r.stack = stack.Urn
	for _, resource := range h.program.Resources {
		r.registered[resource.Name] = &registration{done: make(chan struct{})}
	}
	var all sync.WaitGroup
	for _, resource := range h.program.Resources {
		all.Go(func() { r.register(ctx, resource) })
	}
	all.Wait()
	for _, done := range r.registered {
		if done.urn == "" {
			return &rpc.RunResponse{Bail: true}, nil
		}
	}
	outputs, _ := r.resolve(h.program.Outputs)
	_, err = r.monitor.RegisterResourceOutputs(ctx, &rpc.RegisterResourceOutputsRequest{Urn: r.stack, Outputs: outputs})
	return &rpc.RunResponse{Bail: err != nil}, nil
}

func (r run) await(name string) *registration {
	<-r.registered[name].done
	return r.registered[name]
}

// resolve returns the properties, and the URN that each depends on, which is empty if that failed.
func (r run) resolve(inputs map[string]string) (*structpb.Struct, map[string]string) {
	object, needs := &structpb.Struct{Fields: map[string]*structpb.Value{}}, map[string]string{}
	for key, text := range inputs {
		if name, ok := strings.CutPrefix(text, "@"); ok {
			needs[key], text = r.await(name).urn, r.await(name).id
			if text == "" {
				text = plugin.UnknownStringValue
			}
		}
		object.Fields[key] = structpb.NewStringValue(text)
		if secret, ok := strings.CutPrefix(text, "!"); ok {
			object.Fields[key] = structpb.NewStructValue(&structpb.Struct{Fields: map[string]*structpb.Value{
				sig.Key: structpb.NewStringValue(sig.Secret), "value": structpb.NewStringValue(secret),
			}})
		}
	}
	return object, needs
}

func (r run) register(ctx context.Context, resource program.Resource) {
	own := r.registered[resource.Name]
	defer close(own.done)
	request := &rpc.RegisterResourceRequest{
		Type: resource.Type, Name: resource.Name, Parent: r.stack, Custom: strings.HasPrefix(resource.Type, "cloud:"),
		AcceptSecrets: true, AliasSpecs: true, DeleteBeforeReplace: resource.DeleteFirst,
		PropertyDependencies: map[string]*rpc.RegisterResourceRequest_PropertyDependencies{},
	}
	if resource.Parent != "" {
		request.Parent = r.await(resource.Parent).urn
	}
	if resource.FormerName != "" {
		request.Aliases = []*rpc.Alias{{Alias: &rpc.Alias_Spec_{Spec: &rpc.Alias_Spec{Name: resource.FormerName}}}}
	}
	object, needs := r.resolve(resource.Inputs)
	request.Object, request.Dependencies = object, slices.Compact(slices.Sorted(maps.Values(needs)))
	if request.Parent == "" || slices.Contains(request.Dependencies, "") {
		return
	}
	for key, urn := range needs {
		request.PropertyDependencies[key] = &rpc.RegisterResourceRequest_PropertyDependencies{Urns: []string{urn}}
	}
	if response, err := r.monitor.RegisterResource(ctx, request); err == nil {
		own.urn, own.id = response.Urn, response.Id
	}
}
