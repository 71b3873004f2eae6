package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"net"
	"os"
	"strconv"

	"github.com/roombrowser/roombrowser/internal/api"
	"github.com/roombrowser/roombrowser/internal/atomicfile"
	"github.com/roombrowser/roombrowser/internal/engine/home"
)

const (
	usualPort    = 7420
	stateVersion = 1
)

// state is what an engine leaves for the next. The port matters because links that were pasted
// in a chat name it, and because the live view keeps members' keys in its origin's storage.
type state struct {
	Version int `json:"version"`
	Port    int `json:"port"`
}

// listen opens the engine's network listener: at address, or else on loopback at the best port that is free.
func listen(h home.Home, address string, log *slog.Logger) (net.Listener, error) {
	var last state
	if text, err := os.ReadFile(h.State()); err == nil && json.Unmarshal(text, &last) == nil && last.Version > stateVersion {
		return nil, api.Errorf(api.Internal, "%s was written by a newer roombrowser. Upgrade this one, or choose another --home.", h.State())
	}
	choices := []string{address}
	if address == "" {
		choices = []string{onLoopback(cmp.Or(last.Port, usualPort)), onLoopback(usualPort), onLoopback(0)}
	}
	listener, err := listenOnFirst(choices)
	if err != nil {
		return nil, api.Errorf(api.Internal, "The engine cannot listen: %v. Choose another address with --listen.", err)
	}
	if now := (state{stateVersion, addressOf(listener).Port}); now != last {
		text, _ := json.Marshal(now) // plain data always encodes
		if err := atomicfile.Write(h.State(), text, 0o600); err != nil {
			log.Warn("the next engine will not know this port", "error", err)
		}
	}
	return listener, nil
}

func listenOnFirst(addresses []string) (listener net.Listener, err error) {
	for _, address := range addresses {
		if listener, err = new(net.ListenConfig).Listen(context.Background(), "tcp", address); err == nil {
			break
		}
	}
	return listener, err
}

func onLoopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

func addressOf(listener net.Listener) *net.TCPAddr {
	address, _ := listener.Addr().(*net.TCPAddr)
	return address
}

// localURL is the address at which this machine reaches the listener.
func localURL(listener net.Listener) string {
	address := addressOf(listener)
	if address.IP.IsUnspecified() {
		return "http://" + onLoopback(address.Port)
	}
	return "http://" + address.String()
}
