<TextureAtlas imagePath="a.png">
 <SubTexture name="you & me0"x="0" y="0" width="9" height="17" flipX="true" pivotX="2" pivotY="3"/>
 <SubTexture name="you & me1" x="8" y="8" width="8" height="4" rotated="true" frameX="-1" frameY="-2" frameWidth="6" frameHeight="7"/>
</TextureAtlas>
