package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"os"
	"strconv"
	"strings"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"stacktail/e2e/program"
)

// provider is a cloud whose resources have their inputs as their outputs.
type provider struct {
	rpc.UnimplementedResourceProviderServer
	program program.Program
	engine  rpc.EngineClient
}

func (p *provider) resource(name string) *program.Resource {
	return cmp.Or(p.program.Named(name), new(program.Resource))
}

func (*provider) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: "1.0.0"}, nil
}

func (*provider) Configure(context.Context, *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	return &rpc.ConfigureResponse{AcceptSecrets: true}, nil
}

func (*provider) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func (*provider) Check(_ context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	return &rpc.CheckResponse{Inputs: request.News}, nil
}

func (p *provider) Diff(_ context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	response := &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}
	keys := map[string]*structpb.Value{}
	maps.Copy(keys, request.Olds.GetFields())
	maps.Copy(keys, request.News.GetFields())
	for key := range keys {
		if proto.Equal(request.Olds.GetFields()[key], request.News.GetFields()[key]) {
			continue
		}
		response.Changes, response.Diffs = rpc.DiffResponse_DIFF_SOME, append(response.Diffs, key)
		if key == p.resource(request.Name).ReplacedBy {
			response.Replaces = []string{key}
		}
	}
	return response, nil
}

func (p *provider) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	if text := p.resource(request.Name).CreateError; text != "" {
		return nil, errors.New(text)
	}
	id := request.Name + "-" + strings.ToLower(rand.Text()[:7])
	return &rpc.CreateResponse{Id: id, Properties: request.Properties}, p.work(ctx, request.Name, request.Urn)
}

func (p *provider) Update(ctx context.Context, request *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	return &rpc.UpdateResponse{Properties: request.News}, p.work(ctx, request.Name, request.Urn)
}

func (p *provider) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, p.work(ctx, request.Name, request.Urn)
}

func (p *provider) Read(_ context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	resource := p.resource(request.Name)
	if resource.Gone {
		return &rpc.ReadResponse{}, nil
	}
	state := &structpb.Struct{Fields: map[string]*structpb.Value{}}
	maps.Copy(state.Fields, request.Properties.GetFields())
	for key, text := range resource.Drift {
		state.Fields[key] = structpb.NewStringValue(text)
	}
	return &rpc.ReadResponse{Id: request.Id, Properties: state, Inputs: cmp.Or(request.Inputs, state)}, nil
}

func (p *provider) work(ctx context.Context, name, urn string) error {
	resource := p.resource(name)
	pause := resource.Delay / time.Duration(len(resource.Statuses)+1)
	for _, status := range resource.Statuses {
		time.Sleep(pause)
		_, err := p.engine.Log(ctx,
			&rpc.LogRequest{Severity: rpc.LogSeverity_INFO, Message: status, Urn: urn, Ephemeral: true})
		if err != nil {
			return err
		}
	}
	time.Sleep(pause)
	if resource.Gate != "" {
		if err := passGate(ctx, resource.Gate); err != nil {
			return err
		}
		time.Sleep(resource.AfterGate)
	}
	if resource.Error != "" {
		return errors.New(resource.Error)
	}
	return nil
}

func passGate(ctx context.Context, gate string) error {
	if err := os.WriteFile(gate+".reached", []byte(strconv.Itoa(os.Getpid())), 0o600); err != nil {
		return err
	}
	for ctx.Err() == nil {
		_, missing := os.Stat(gate)
		// Without its mark, the test that made the gate is over.
		if _, err := os.Stat(gate + ".reached"); missing == nil || err != nil {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
	return ctx.Err()
}
