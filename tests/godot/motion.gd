# Has Godot 4 play animations and say where a shape lies on its sprite, and writes results.json.
#
# Each entry of job.json has a "scene", an "animation" and a "time" in it. The shape is the node
# %Shape, and its sprite is whichever of "Art" and "Other" shows.
extends SceneTree

const POINTS_ON_A_CIRCLE: int = 1440


func _initialize() -> void:
	await process_frame
	var results: Array = []
	for entry: Dictionary in JSON.parse_string(FileAccess.get_file_as_string("res://job.json")):
		results.append(locate(entry))
	FileAccess.open("res://results.json", FileAccess.WRITE).store_string(JSON.stringify(results))
	quit()


# The corner of the cell that shows, and the box round the shape in that cell's pixels.
func locate(entry: Dictionary) -> Dictionary:
	# An animation changes resources, so each step needs its own.
	var path: String = "res://" + entry.scene
	var packed: PackedScene = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	var scene: Node = packed.instantiate()
	root.add_child(scene)
	for mixer: AnimationMixer in scene.find_children("*", "AnimationMixer"):
		if mixer is AnimationTree:
			mixer.tree_root = AnimationNodeAnimation.new()
			mixer.tree_root.animation = entry.animation
			mixer.advance(0)
			mixer.advance(entry.time)
		elif mixer.has_animation(entry.animation):
			mixer.play(entry.animation)
			mixer.seek(entry.time, true)

	var sprite: Sprite2D = scene.find_child("Art")
	if not sprite.visible:
		sprite = scene.find_child("Other")
	var shape: CollisionShape2D = scene.get_node("%Shape")
	var size: Vector2 = sprite.texture.get_size() / Vector2(sprite.hframes, sprite.vframes)
	var middle: Vector2 = sprite.offset + (Vector2.ZERO if sprite.centered else size / 2)
	var flips: Vector2 = Vector2(-1 if sprite.flip_h else 1, -1 if sprite.flip_v else 1)
	var to_cell: Transform2D = Transform2D(0, flips, 0, size / 2) * Transform2D(0, -middle)
	to_cell *= sprite.global_transform.affine_inverse() * shape.global_transform
	var points: PackedVector2Array = to_cell * outline_of(shape.shape)
	var bounds: Rect2 = Rect2(points[0], Vector2.ZERO)
	for point: Vector2 in points:
		bounds = bounds.expand(point)
	var corner: Vector2 = Vector2(sprite.frame_coords) * size
	var image: String = sprite.texture.resource_path.get_file()
	scene.free()
	return {
		"image": image,
		"corner": [corner.x, corner.y],
		"bounds": [bounds.position.x, bounds.position.y, bounds.size.x, bounds.size.y]
	}


func outline_of(shape: Shape2D) -> PackedVector2Array:
	var half: Vector2 = shape.get_rect().size / 2
	if shape is RectangleShape2D:
		return [-half, half * Vector2(1, -1), half, half * Vector2(-1, 1)]
	var points: PackedVector2Array = []
	for index: int in POINTS_ON_A_CIRCLE:
		var on_cap: Vector2 = Vector2.from_angle(TAU * (index + 0.5) / POINTS_ON_A_CIRCLE) * half.x
		points.append(on_cap + Vector2(0, signf(on_cap.y) * (half.y - half.x)))
	return points
