package launch

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// lockPatience is how long a Chrome whose engine was killed may take to shut down.
	lockPatience = 8 * time.Second
	// lockPoll paces the wait for it: the end of a process that is not our child raises no event.
	lockPoll = 25 * time.Millisecond
)

// holder is the live process on this machine that Chrome's lock names, or 0.
func holder(dir string) int {
	target, _ := os.Readlink(filepath.Join(dir, "SingletonLock")) // "host-pid", or no lock
	host, _ := os.Hostname()
	number, here := strings.CutPrefix(target, host+"-")
	if pid, err := strconv.Atoi(number); here && err == nil && pid > 0 && alive(pid) {
		return pid
	}
	return 0
}

// InUse reports whether a Chrome runs on the profile in dir.
func InUse(dir string) bool {
	// The holder's number may have gone to another program, but only Chrome listens on the socket.
	socket, err := os.Readlink(filepath.Join(dir, "SingletonSocket"))
	if err != nil || holder(dir) == 0 {
		return false
	}
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return false
	}
	_ = conn.Close() // nothing was written
	return true
}

// removeDeadSocket removes the folder that Chrome made for its socket among the temporary files,
// which one that was killed leaves there.
func removeDeadSocket(dir string) {
	socket, err := os.Readlink(filepath.Join(dir, "SingletonSocket"))
	if err != nil || filepath.Base(socket) != "SingletonSocket" || InUse(dir) {
		return
	}
	folder := filepath.Dir(socket)
	for _, path := range []string{socket, filepath.Join(folder, "SingletonCookie"), folder} {
		_ = os.Remove(path) // the folder goes only if nothing else is in it
	}
}

// awaitUnlocked waits for a Chrome that is on its way out, and clears a stale lock. Chrome would
// not clear one made under another host name, which is what a new container or network leaves.
func awaitUnlocked(ctx context.Context, dir string) error {
	poll := time.NewTicker(lockPoll)
	defer poll.Stop()
	for end := time.Now().Add(lockPatience); holder(dir) != 0 && time.Now().Before(end) && ctx.Err() == nil; {
		<-poll.C
	}
	if InUse(dir) {
		return fmt.Errorf("another Chrome (process %d) has the profile %s open; close it first", holder(dir), dir)
	}
	removeDeadSocket(dir)
	for _, name := range []string{"SingletonLock", "SingletonSocket", "SingletonCookie"} {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return ctx.Err()
}
