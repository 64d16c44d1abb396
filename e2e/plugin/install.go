package main

import rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

// InstallDependencies lets `pulumi install` succeed. A scripted program has no dependencies.
func (*host) InstallDependencies(*rpc.InstallDependenciesRequest, rpc.LanguageRuntime_InstallDependenciesServer) error {
	return nil
}
