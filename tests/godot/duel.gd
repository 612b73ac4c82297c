# Has two instances of job.json's "scene" fight, "apart" px from each other, and writes
# results.json.
#
# For each way that the first faces and each side that the second stands on, it notes what the first
# one's attack meets, whether that is still on after its animation, and where its parts are. It runs
# in Godot 4, and turns and moves both fighters at every tick, as a game would.
extends SceneTree

const TICKS: int = 70


func _initialize() -> void:
	var job: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://job.json"))
	var results: Dictionary = {}
	await physics_frame
	for facing: String in ["normal", "flipped"]:
		for side: int in [1, -1]:
			results["%s %d" % [facing, side]] = await fight(load(job.scene), facing, side * job.apart)
	FileAccess.open("res://results.json", FileAccess.WRITE).store_string(JSON.stringify(results))
	quit()


func fight(scene: PackedScene, facing: String, distance: float) -> Dictionary:
	var hero: Node2D = scene.instantiate()
	var foe: Node2D = scene.instantiate()
	foe.position.x = distance
	var met: Dictionary = {}
	var note: Callable = func(node: Node) -> void:
		var whose: String = "own" if node == hero or node.owner == hero else "foe"
		met[whose] = true
	var attack: Area2D = hero.get_node("attack")
	attack.area_entered.connect(note)
	attack.body_entered.connect(note)
	root.add_child(hero)
	root.add_child(foe)
	for tick: int in TICKS:
		hero.get_node("Facing").play(facing)
		foe.get_node("Facing").play("flipped" if distance > 0 else "normal")
		if hero is CharacterBody2D:
			hero.move_and_slide()
		if tick == 5:
			hero.get_node("AnimationPlayer").play("attack")
		await physics_frame
	var sprite: Sprite2D = hero.get_node("Sprite2D")
	var result: Dictionary = {
		"met": met.keys(),
		"is_on": not attack.get_child(0).disabled,
		"sprite": (sprite.global_transform * (sprite.offset + Vector2(1, 0))).x,
		"shape": hero.get_node("CollisionShape2D").global_position.x,
	}
	hero.free()
	foe.free()
	return result
