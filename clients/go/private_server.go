package tickwise

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A privateServer listens in a folder that only this user can enter. It ends with this process,
// which holds its standard input open.
type privateServer struct {
	address string
	folder  string
	command *exec.Cmd
	ended   chan struct{}
}

func startPrivateServer(ctx context.Context) (*privateServer, error) {
	folder, err := os.MkdirTemp("", "tickwise-")
	if err != nil {
		return nil, err
	}
	socket := filepath.Join(folder, "socket")
	server := &privateServer{address: "unix://" + socket, folder: folder, ended: make(chan struct{})}
	server.command = exec.Command("tickwise", "serve", "--private", "--listen", "unix:"+socket, "--until-stdin-closes")
	var log strings.Builder
	server.command.Stderr = &log
	if _, err = server.command.StdinPipe(); err == nil {
		err = server.command.Start()
	}
	if err != nil {
		os.RemoveAll(folder)
		return nil, fmt.Errorf("cannot start a server; install tickwise, or give an address: %w", err)
	}
	go func() {
		server.command.Wait()
		close(server.ended)
	}()

	for {
		if probe, err := net.Dial("unix", socket); err == nil {
			probe.Close()
			return server, nil
		}
		select {
		case <-time.After(5 * time.Millisecond):
		case <-server.ended:
			server.stop()
			return nil, fmt.Errorf("tickwise serve did not start: %s", strings.TrimSpace(log.String()))
		case <-ctx.Done():
			server.stop()
			return nil, ctx.Err()
		}
	}
}

// stop does nothing on nil. The server has no other client to drain for.
func (s *privateServer) stop() {
	if s == nil {
		return
	}
	s.command.Process.Kill()
	<-s.ended
	os.RemoveAll(s.folder)
}
