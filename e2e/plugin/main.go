// Plugin is a Pulumi language host and provider in one, driven by a [program.Program].
package main

import (
	"fmt"
	"log"
	"net"
	"os"
	"time"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"stacktail/e2e/program"
)

func main() {
	go endWithEngine(os.Getppid())
	if err := serve(); err != nil {
		log.Fatal(err)
	}
}

// endWithEngine keeps a test that kills Pulumi from leaving plugins behind.
func endWithEngine(engine int) {
	for os.Getppid() == engine {
		time.Sleep(200 * time.Millisecond)
	}
	os.Exit(1)
}

func serve() error {
	p, err := program.Load()
	if err != nil {
		return err
	}
	engine, err := dial(os.Args[len(os.Args)-1])
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	server := grpc.NewServer()
	rpc.RegisterLanguageRuntimeServer(server, &host{program: p})
	rpc.RegisterResourceProviderServer(server, &provider{program: p, engine: rpc.NewEngineClient(engine)})
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	return server.Serve(listener)
}

func dial(address string) (*grpc.ClientConn, error) {
	return grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
}
