package gifguide_test

import (
	"bytes"
	"fmt"
	"image"
	"image/gif"
	"log"

	"github.com/roombrowser/roombrowser/gifguide"
)

func ExampleWrite() {
	screenshot := func() (image.Image, error) { return image.NewGray(image.Rect(0, 0, 1280, 800)), nil }
	var file bytes.Buffer
	err := gifguide.Write(&file, []gifguide.Step{
		{Caption: "Open the invoices", Picture: screenshot},
		{Caption: "Press Export", Picture: screenshot},
	}, gifguide.Options{})
	if err != nil {
		log.Fatal(err)
	}
	guide, _ := gif.DecodeAll(&file)
	fmt.Println(guide.Config.Width, guide.Delay)
	// Output: 800 [150 300]
}
