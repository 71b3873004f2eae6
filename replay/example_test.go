package replay_test

import (
	"log"
	"os"

	"github.com/roombrowser/roombrowser/replay"
)

func ExampleWrite() {
	file := func(name string) func() ([]byte, error) {
		return func() ([]byte, error) { return os.ReadFile(name) }
	}
	err := replay.Write(os.Stdout, replay.Run{
		Title: "Export the invoices",
		Steps: []replay.Step{
			{Line: "Opened the invoices", JPEG: file("1.jpg")},
			{Line: "Scrolled down", Kind: replay.Scroll, SameAs: 1},
			{Line: `Clicked "Export"`, ApprovedBy: "mai", JPEG: file("3.jpg")},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
}
