# Does in Godot 3 what godot.gd does in Godot 4.
extends SceneTree

const STEP_SECONDS: float = 0.1
const RESTING_TICKS: int = 120
const FAR_AWAY: Vector2 = Vector2(1000, 0)

var job: Dictionary
var view: Viewport = Viewport.new()
var pictures: int = 0
var textures: Array = []


func _initialize() -> void:
	var file: File = File.new()
	file.open("res://job.json", File.READ)
	job = parse_json(file.get_as_text())
	view.size = Vector2.ONE * 2 * job.reach * job.zoom
	view.transparent_bg = true
	view.render_target_v_flip = true
	view.render_target_update_mode = Viewport.UPDATE_ALWAYS
	root.add_child(view)
	yield(self, "idle_frame")
	view.canvas_transform = Transform2D(Vector2(job.zoom, 0), Vector2(0, job.zoom), view.size / 2)

	var results: Dictionary = {}
	for path in job.get("poses", []):
		results[path] = yield(probe_poses(load_scene(path)), "completed")
	for path in job.get("rests", []):
		results[path] = yield(count_visits(load_scene(path)), "completed")
	file.open("res://results.json", File.WRITE)
	file.store_string(to_json(results))
	file.close()
	quit()


# Only the editor imports images, so they are put into the cache by hand, with its default filter.
func load_scene(path: String) -> PackedScene:
	for dependency in ResourceLoader.get_dependencies(path):
		var image: Image = Image.new()
		image.load(ProjectSettings.globalize_path(dependency))
		var texture: ImageTexture = ImageTexture.new()
		texture.create_from_image(image, Texture.FLAG_FILTER)
		texture.take_over_path(dependency)
		textures.append(texture)
	return load(path) as PackedScene


# The second one is out of step with the first, which shows if they share a shape.
func add_two(scene: PackedScene) -> Array:
	var two: Array = [scene.instance(), scene.instance()]
	two[1].position = FAR_AWAY
	for instance in two:
		view.add_child(instance)
	return two


func clear() -> void:
	for child in view.get_children():
		child.free()


func probe_poses(scene: PackedScene) -> Array:
	var two: Array = add_two(scene)
	var is_animated: bool = two[0].has_node("AnimationPlayer")
	var steps: int = int(job.steps) if is_animated else 1
	var poses: Array = []
	for step in steps:
		if is_animated:
			for index in 2:
				var player: AnimationPlayer = two[index].get_node("AnimationPlayer")
				player.playback_speed = 0
				player.seek(((step + index) % steps + 0.5) * STEP_SECONDS, true)
		yield(self, "physics_frame")
		yield(self, "physics_frame")
		yield(VisualServer, "frame_post_draw")
		pictures += 1
		var picture: String = "%d.png" % pictures
		view.get_texture().get_data().save_png("res://" + picture)
		poses.append({"picture": picture, "held": held_by_each_body(two[0])})
	clear()
	return poses


# By the body's path from the scene's root.
func held_by_each_body(instance: Node2D) -> Dictionary:
	var held: Dictionary = {}
	for body in [instance] + instance.get_children():
		if body is CollisionObject2D:
			held[str(instance.get_path_to(body))] = held_by(body)
	return held


func held_by(body: CollisionObject2D) -> String:
	var space: Physics2DDirectSpaceState = body.get_world_2d().direct_space_state
	var cells: PoolStringArray = PoolStringArray()
	for y in range(-job.reach, job.reach):
		for x in range(-job.reach, job.reach):
			var is_held: bool = false
			for hit in space.intersect_point(Vector2(x + 0.5, y + 0.5), 32, [], 1, true, true):
				is_held = is_held or hit.collider == body
			cells.append("#" if is_held else ".")
	return cells.join("")


func count_visits(scene: PackedScene) -> Array:
	var two: Array = add_two(scene)
	two[1].get_node("AnimationPlayer").seek(2.5 * STEP_SECONDS, true)
	var visits: Array = []
	for instance in two:
		for spot in job.spots:
			visits.append(add_visitor(instance, Vector2(spot[0], spot[1])))
	for _tick in RESTING_TICKS:
		yield(self, "physics_frame")
	var counts: Array = visits.duplicate(true)
	clear()
	return counts


# Returns its counts, which go on changing. An area is visited by a body, and a body by an area.
func add_visitor(host: Node2D, spot: Vector2) -> Dictionary:
	var visitor: Node2D = ClassDB.instance("KinematicBody2D" if host is Area2D else "Area2D")
	var collider: CollisionShape2D = CollisionShape2D.new()
	collider.shape = CircleShape2D.new()
	collider.shape.radius = 0.5
	visitor.add_child(collider)
	visitor.position = host.position + spot

	var area: Node2D = host if host is Area2D else visitor
	var body: Node2D = visitor if host is Area2D else host
	var counts: Dictionary = {"entered": 0, "exited": 0}
	for event in counts:
		# A signal takes one connection to each method of an object, so each gets its own.
		var counter: Counter = Counter.new()
		visitor.add_child(counter)
		area.connect("body_" + event, counter, "count", [body, counts, event])
	view.add_child(visitor)
	return counts


class Counter:
	extends Node

	func count(met: Node, watched: Node, counts: Dictionary, event: String) -> void:
		if met == watched:
			counts[event] += 1
