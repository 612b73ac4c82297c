{
    "modelName": "GMSprite",
    "bbox_bottom": 15,
    "bbox_left": 0,
    "bbox_right": 15,
    "bbox_top": 0,
    "bboxmode": 0,
    "colkind": 1,
    "frames": [{"id": "b"}, {"id": "a"}],
    "playbackSpeed": 8,
    "playbackSpeedType": 0,
    "type": 0,
    "xorig": 4,
    "yorig": 16
}
