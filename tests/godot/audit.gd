# Has Godot 4 say where shapes lie on their sprites' images, and writes results.json.
#
# Each entry of job.json has a "scene", a shape's "node", its "sprite" and maybe an "animation".
# The images are opaque, and each pixel's red and green are its own x and y. So a picture of the
# sprite shows which pixels it draws, and which way round.
extends SceneTree

const ZOOM: float = 2
const VIEW_SIDE: int = 256
const POINTS_ON_A_CIRCLE: int = 1440

var view: SubViewport = SubViewport.new()


func _initialize() -> void:
	view.size = Vector2i.ONE * VIEW_SIDE
	view.transparent_bg = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	view.canvas_item_default_texture_filter = Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	root.add_child(view)
	await process_frame
	var results: Array = []
	for entry: Dictionary in JSON.parse_string(FileAccess.get_file_as_string("res://job.json")):
		results.append(await locate(entry))
	FileAccess.open("res://results.json", FileAccess.WRITE).store_string(JSON.stringify(results))
	quit()


# The part of the image that is drawn, and the box round the shape, both in the image's pixels.
func locate(entry: Dictionary) -> Dictionary:
	var scene: Node = load("res://" + entry.scene).instantiate()
	view.add_child(scene)
	var sprite: Node2D = view.get_node(entry.sprite)
	var shape: Node2D = view.get_node(entry.node)
	if entry.animation != null:
		start(entry.animation, sprite, scene)
	for other: Node2D in scene.find_children("Art", "Node2D", true, false):
		other.visible = other == sprite

	var zoom: Transform2D = Transform2D(0, Vector2.ONE * ZOOM, 0, view.size / 2.0)
	view.canvas_transform = zoom * sprite.global_transform.affine_inverse()
	await process_frame
	await RenderingServer.frame_post_draw
	var picture: Image = view.get_texture().get_image()
	var to_image: Transform2D = from_picture_to_image(picture)
	var points: PackedVector2Array = (
		to_image * view.canvas_transform * shape.global_transform * outline_of(shape)
	)
	var bounds: Rect2 = Rect2(points[0], Vector2.ZERO)
	for point: Vector2 in points:
		bounds = bounds.expand(point)
	scene.free()
	return {"region": fields(to_image * Rect2(picture.get_used_rect())), "bounds": fields(bounds)}


func start(animation: String, sprite: Node2D, scene: Node) -> void:
	if sprite is AnimatedSprite2D:
		sprite.animation = animation
	for player: AnimationPlayer in scene.find_children("*", "AnimationPlayer", true, false):
		player.speed_scale = 0
		player.play(animation)
		player.seek(0, true)


func from_picture_to_image(picture: Image) -> Transform2D:
	var drawn: Rect2i = picture.get_used_rect()
	var first: Color = picture.get_pixelv(drawn.position)
	var last: Color = picture.get_pixelv(drawn.end - Vector2i.ONE)
	var first_pixel: Vector2 = Vector2(first.r8, first.g8)
	var last_pixel: Vector2 = Vector2(last.r8, last.g8)
	var middle: Vector2 = (first_pixel + last_pixel + Vector2.ONE) / 2
	var scale: Vector2 = (last_pixel - first_pixel).sign() / ZOOM
	return Transform2D(0, scale, 0, middle - scale * Rect2(drawn).get_center())


func outline_of(node: Node2D) -> PackedVector2Array:
	if node is CollisionPolygon2D:
		return node.polygon
	var shape: Shape2D = node.shape
	if shape is ConvexPolygonShape2D:
		return shape.points
	var half: Vector2 = shape.get_rect().size / 2
	if shape is RectangleShape2D:
		return [-half, half * Vector2(1, -1), half, half * Vector2(-1, 1)]
	var points: PackedVector2Array = []
	for index: int in POINTS_ON_A_CIRCLE:
		var on_cap: Vector2 = Vector2.from_angle(TAU * (index + 0.5) / POINTS_ON_A_CIRCLE) * half.x
		points.append(on_cap + Vector2(0, signf(on_cap.y) * (half.y - half.x)))
	return points


func fields(rect: Rect2) -> Dictionary:
	return {"x": rect.position.x, "y": rect.position.y, "w": rect.size.x, "h": rect.size.y}
